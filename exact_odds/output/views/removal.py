"""Effects of removal, and count tags."""

from dataclasses import asdict

from exact_odds.analysis.removal import BetRemoval, Removal
from exact_odds.analysis.tags import LEVELS
from exact_odds.output.document import Block, Document, Heading, Table
from exact_odds.output.figures import Figure, Numeral, Share, Style, share
from exact_odds.output.views.assumed import document, labelled_text


def _removal_blocks(key: str, result: BetRemoval, style: Style) -> list[Block]:
    suggested = result.suggested_tags
    rows: list[list[Figure]] = [
        [label, Numeral("none left") if effect is None else Share(effect)]
        + [each.tags.get(label) for each in suggested]
        for label, effect in result.effects.items()
    ]
    blocks: list[Block] = [
        Heading(key),
        f"The bettor's expectation is {style.text(Share(result.expectation))}. An effect is the"
        " change in it when one such card is removed.",
        Table(("Card", "Effect", *(f"Level {each.level} tag" for each in suggested)), rows),
    ]
    named = [(f"Level {each.level}", each) for each in suggested]
    named += [("Yours", result.given_tags)] if result.given_tags else []
    if not suggested:
        blocks.append("Every card has the same effect, so no tags can follow them.")
    if named:
        ratings: list[list[Figure]] = [
            [name, "yes" if each.balanced else "no", each.betting_correlation]
            for name, each in named
        ]
        blocks.append(Table(("Tags", "Balanced", "Betting correlation"), ratings))
    return blocks


def removal_document(result: Removal, style: Style) -> Document:
    data = {
        key: {
            "expectation": Share(each.expectation),
            "effects": {label: share(effect) for label, effect in each.effects.items()},
            "suggested_tags": list(map(asdict, each.suggested_tags)),
            "given_tags": asdict(each.given_tags) if each.given_tags else None,
        }
        for key, each in result.bets.items()
    }
    records: list[dict[str, Figure]] = []
    for key, each in result.bets.items():
        levels = {f"level_{level}": None for level in LEVELS} | {
            f"level_{tags.level}": tags for tags in each.suggested_tags
        }
        for label, effect in each.effects.items():
            record: dict[str, Figure] = {"bet": key, "card": label, "effect": share(effect)}
            for name, tags in levels.items():
                record[f"{name}_tag"] = tags.tags.get(label) if tags else None
                record[f"{name}_correlation"] = tags.betting_correlation if tags else None
            if each.given_tags:
                record["given_tags_correlation"] = each.given_tags.betting_correlation
            records.append(record)
    blocks = [b for key, each in result.bets.items() for b in _removal_blocks(key, each, style)]
    given = next(iter(result.bets.values())).given_tags
    more = [("Tags", labelled_text(given.tags), given.tags)] if given else []
    return document(result.assumptions, {"bets": data}, blocks, records, more=more)
