"""Builds HTML and SVG as a tree, so that text can only ever be text."""

from xml.etree.ElementTree import Element


def element(tag: str, *children: Element | str, **attributes: str | float) -> Element:
    """Underscores in an attribute's name become hyphens; a trailing one is dropped."""
    named = {
        name.rstrip("_").replace("_", "-"): value if isinstance(value, str) else f"{value:.1f}"
        for name, value in attributes.items()
        if value != ""
    }
    built = Element(tag, named)
    for child in children:
        if isinstance(child, Element):
            built.append(child)
        elif len(built):
            built[-1].tail = (built[-1].tail or "") + child
        else:
            built.text = (built.text or "") + child
    if tag in ("tr", "p", "table", "h2", "h3", "svg", "section", "pre"):
        built.tail = "\n"
    return built
