"""The only words that the bundled model may write without copying them."""

FUNCTION_WORDS = tuple(
    """
    the a an 's ' , . ? of for in at to on with about from by as into between during after before
    than besides aside other and or but that which who what when where why how much many
    since am is are was were be been do does did has have had will would can should I me my you
    there
    """.split()
)
"""Surface forms, as they are written."""

LOWER_FUNCTION_WORDS = frozenset(word.lower() for word in FUNCTION_WORDS)

STOP_WORDS = LOWER_FUNCTION_WORDS.union(
    """
    s t it its he him his she her they them their we our your this these those here then so if not
    no some any more could
    """.split()
)
"""What says nothing of a turn's subject."""
