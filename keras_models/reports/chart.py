"""The report's reliability diagram, as SVG that the page's style sheet colours."""

from collections.abc import Sequence

from keras_models.metrics.evaluation import ConfidenceBand

_LEFT, _TOP, _SIDE = 56, 16, 280
_TICKS = (0, 0.25, 0.5, 0.75, 1)


def confidence_chart(bands: Sequence[ConfidenceBand]) -> str:
    """A point for each band, larger where it holds more turns."""
    parts = [_line(0, 0, 1, 1, "diagonal")]
    for tick in _TICKS:
        parts += [
            _line(0, tick, 1, tick, "grid"),
            _line(tick, 0, tick, 1, "grid"),
            f'<text x="{_x(tick)}" y="{_y(0) + 20}" text-anchor="middle">{tick:g}</text>',
            f'<text x="{_x(0) - 8}" y="{_y(tick) + 4}" text-anchor="end">{tick:.0%}</text>',
        ]
    most = max((band.turns for band in bands), default=1)
    parts += [
        f'<circle cx="{_x(band.confidence)}" cy="{_y(band.accuracy)}" '
        f'r="{3 + 9 * (band.turns / most) ** 0.5:.1f}"><title>Confidence {band.low:.1f} to '
        f"{band.high:.1f}: {band.accuracy:.0%} of {band.turns:,} turns right</title></circle>"
        for band in bands
    ]
    parts += [
        f'<text x="{_x(0.5)}" y="{_y(0) + 40}" text-anchor="middle">Confidence</text>',
        f'<text transform="translate(12 {_y(0.5)}) rotate(-90)" text-anchor="middle">'
        "Best answer right</text>",
    ]
    return (
        f'<svg viewBox="0 0 {_x(1) + 16} {_y(0) + 48}" role="img" '
        f'aria-label="Accuracy against confidence">{"".join(parts)}</svg>'
    )


def _line(x1: float, y1: float, x2: float, y2: float, kind: str) -> str:
    return f'<line class="{kind}" x1="{_x(x1)}" y1="{_y(y1)}" x2="{_x(x2)}" y2="{_y(y2)}"/>'


def _x(share: float) -> int:
    return round(_LEFT + share * _SIDE)


def _y(share: float) -> int:
    return round(_TOP + (1 - share) * _SIDE)
