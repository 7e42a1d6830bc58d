"""Users' text, made safe to show."""


def printable(text: str) -> str:
    """With line breaks, terminal escapes and other unprintable characters spelt out."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
