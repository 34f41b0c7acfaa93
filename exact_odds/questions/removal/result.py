"""Effects of removal, and count tags."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from fractions import Fraction

from exact_odds.document.assumed import document_on, tags_fact
from exact_odds.document.blocks import Block, Command, Document, Heading, Table
from exact_odds.document.figures import Figure, Numeral, Share, Style, share
from exact_odds.document.result import Result
from exact_odds.pricing.assumptions import Assumptions
from exact_odds.questions.removal.tags import LEVELS, TagSet


@dataclass(frozen=True)
class BetRemoval:
    """`effects` is the change in the bettor's expectation; None where there is no such card."""

    expectation: Fraction
    effects: Mapping[str, Fraction | None]
    suggested_tags: tuple[TagSet, ...]
    given_tags: TagSet | None

    @property
    def usual_tags(self) -> TagSet | None:
        """The given ones; or else the best up to level 2, which people can keep at a table."""
        easy = [each for each in self.suggested_tags if each.level <= 2] or self.suggested_tags
        best = max(easy, key=lambda each: each.betting_correlation or 0, default=None)
        return self.given_tags or best


@dataclass(frozen=True)
class Removal(Result):
    assumptions: Assumptions
    bets: Mapping[str, BetRemoval]
    commands: Mapping[str, str | None]  # by bet: the next step, which simulates it

    def document(self, style: Style) -> Document:
        data = {
            key: {
                "expectation": Share(each.expectation),
                "effects": {label: share(effect) for label, effect in each.effects.items()},
                "suggested_tags": list(map(asdict, each.suggested_tags)),
                "given_tags": asdict(each.given_tags) if each.given_tags else None,
            }
            for key, each in self.bets.items()
        }
        records: list[dict[str, Figure]] = []
        for key, each in self.bets.items():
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
        blocks = [
            b
            for key, each in self.bets.items()
            for b in _removal_blocks(key, each, self.commands[key], style)
        ]
        given = next(iter(self.bets.values())).given_tags
        more = [tags_fact(given.tags)] if given else []
        return document_on(self.assumptions, {"bets": data}, blocks, records, more=more)


def _removal_blocks(key: str, result: BetRemoval, command: str | None, style: Style) -> list[Block]:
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
        blocks.append(
            "Every card has the same effect, so no tags can follow them. That does not make the bet"
            " safe: perfect play, which goes by all the unseen cards, may still beat it."
        )
    if named:
        ratings: list[list[Figure]] = [
            [name, "yes" if each.balanced else "no", each.betting_correlation]
            for name, each in named
        ]
        blocks.append(Table(("Tags", "Balanced", "Betting correlation"), ratings))
    if command:
        play = (
            "Perfect play"
            if not named
            else "What your tags win"
            if result.given_tags
            else "What a count wins"
        )
        blocks.append(Command(play, command))
    return blocks
