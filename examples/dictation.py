"""Clean dictation, a paragraph to a line, and show on standard error what was taken out.

echo "Um, send the the report on Monday, I mean Tuesday." | python examples/dictation.py
"""

import sys

import gecor_infer


def main() -> None:
    resolver = gecor_infer.load()
    for number, line in enumerate(sys.stdin, 1):
        said = line.removesuffix("\n")
        result = resolver.resolve(said, only="disfluencies")
        print(result.text, flush=True)
        if result.skipped:
            print(f"line {number}: left as it was ({result.skipped})", file=sys.stderr)
        for edit in result.edits:
            print(
                f"line {number}: {said[edit.start : edit.end]!r} -> {edit.text!r}", file=sys.stderr
            )


if __name__ == "__main__":
    main()
