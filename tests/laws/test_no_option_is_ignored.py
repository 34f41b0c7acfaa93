"""Every option of every question changes the answer, or is refused, or gets a warning."""

import re
import shlex
from pathlib import Path

import pytest

from tests.laws.asking import QUESTIONS, examples_of, lay_out_files, with_option, without_option

# Values to try, by keyword, or else by the name that help gives the value.
VALUES = {
    "N": ["2", "1", "30", "120"],
    "K": ["2"],
    "T": ["1", "6"],
    "R": ["3"],
    "S": ["7"],
    "C": ["0.25", "700"],
    "NET": ["3"],
    "AMOUNT": ["3", "5000"],
    "RATE": ["3%", "60%"],
    "RATE[@LOSS]": ["20%"],
    "PAYOUT": ["20"],
    "CARDS": ["5"],
    "CONDITION": ["cards == 4"],
    "EXPRESSION": ["card2.value"],
    "TAGS": ["4=-1 8=1"],
    "BET=AMOUNT": ["tie=3"],
    "FILE": ["written.html"],
    "NAME": ["Two cards"],
    "shoe": ["0=40 1=9 2=7 3=8 4=9 5=8 6=9 7=8 8=7 9=9"],
    "tableau": ["italian-literal", "7-up"],
    "against": ["italian-literal"],
    "game": ["dragon-tiger"],
    "bets": ["panda-8", "banker=banker-ez"],
    "rounding": ["up"],
    "format": ["json", "csv"],
    "value": ["schema"],
    "vary": ["decks=6 8"],
    "system": ["martingale", "paroli"],
    "side": ["opposite"],
    "replay": ["patron.csv"],
    "PAYTABLE": ["banker: 2 push", "3", "tie: 20"],
    "STRUCK": ["Kh=2"],
    "SPREAD": ["2=1 4=3"],
    "H": ["2"],
    "TEXT": ["Another"],
    "max_win": ["0.5"],
    "meter_seed": ["3", "9000000"],
    "pays": ["2=3"],
    "rules": ["modern"],
    "sees": ["banker-cards"],
    "symbols": ["commission"],
    "unknown": ["commission"],
    "columns": ["winner="],
    "card_order": ["P1 P2 P3 B1 B2 B3"],
    "pattern": ["(?P<winner>Banker)"],
    "winners": ["7=player 8=banker"],
    "card_numbers": ["cdhs"],
    "order": ["newest-first"],
    "select": ["[0]"],
}

# Some options are refused alone, so each is also tried in the company that it needs.
MEAN_METER = "--meter-seed 900 --contribution 9%"
COMPANY = {
    "stake": ["--chip 3"],
    "chip": ["--stake 7"],
    "rounding": ["--stake 7 --chip 3", "--chip 3"],
    "jackpot": ["--bet dragon-dragon", "--wager dragon-dragon=1"],
    "meter_seed": [f"--bet dragon-dragon {MEAN_METER}", f"--wager dragon-dragon=1 {MEAN_METER}"],
    "contribution": [f"--bet dragon-dragon {MEAN_METER}", f"--wager dragon-dragon=1 {MEAN_METER}"],
    "vary": ["--value schema"],
    "hours": ["--pace 30"],
    "pace": ["--hours 1"],
    "start": ["--tags '8=1 9=1 4=-1' --running-trigger 4"],
}

# Where an option can be felt only on another input than the question's examples.
TELLING = {("deal", "jackpot"): "deal '7h 7h 7h 7h'", ("audit", "strict"): "audit outcomes.csv"}

WHERE_TO_RUN = ("jobs", "scheduler")
SLOW = ("promotion", "report", "session")
CASES = [
    pytest.param(
        question, option, id=f"{name}-{option.keyword}", marks=[pytest.mark.slow] * (name in SLOW)
    )
    for name, question in QUESTIONS.items()
    for option in question.all_options
    if not option.positional and option.keyword not in WHERE_TO_RUN
]
OUTCOMES = {}


def values_for(option):
    if option.is_switch:
        return [None]
    values = VALUES.get(option.keyword, VALUES.get(option.metavar))
    values = VALUES["PAYTABLE"] if option.metavar == "PAYTABLE" else values
    assert values, f"add a value for {option.keyword} to VALUES"
    return values


def without_assumptions(text):
    """An option that is only repeated back has changed nothing."""
    if text.startswith("{"):
        return re.sub(r'(?s)"assumptions": \{.*?\n  \},', "", text)
    if text.startswith('"""'):
        return text.partition("CLAIMS")[2]
    if text.startswith("<!"):
        head = re.findall("(?s)<h1>.*?</h1>|<h2>Summary.*?</table>", text)
        return [*head, *re.findall(r"[\d.]+%", text.partition("<h2>Outcomes")[2] or text)]
    return text.partition("\n\n")[2] if re.match(r"(Shoe|Tableau|Game)  ", text) else text


def outcome(run, words):
    """What a command line does: its status, its complaints, what it prints and what it writes."""
    if (line := shlex.join(words)) not in OUTCOMES:
        OUTCOMES[line] = fresh_outcome(run, line)
    return OUTCOMES[line]


def fresh_outcome(run, line):
    before = set(Path().iterdir())
    result = run(line)
    written = {}
    for path in set(Path().iterdir()) - before:
        written[path.name] = without_assumptions(path.read_text("utf-8", "replace"))
        path.unlink()
    return result.status, result.err, without_assumptions(result.out), written


def is_felt(run, without, given):
    """Whether two of these lines answer differently, or all with the option are refused."""
    usual = outcome(run, without)
    answers = [usual] if usual[0] != 2 else []
    accepted = (found for words in given if (found := outcome(run, words))[0] != 2)
    for found in accepted:
        if "has no effect" in found[1].replace(usual[1], "") or answers[:1] not in ([], [found]):
            return True
        answers.append(found)
    return len(answers) < 2


@pytest.mark.parametrize(("question", "option"), CASES)
@pytest.mark.sampled
def test_no_option_is_ignored(run, question, option):
    lay_out_files()
    values = values_for(option)
    flags = {each.flag for each in question.all_options}
    companies = map(shlex.split, ["", *COMPANY.get(option.keyword, ())])
    telling = TELLING.get((question.name, option.keyword))
    for company in (words for words in companies if set(words[::2]) <= flags):
        for example in [shlex.split(telling)] if telling else examples_of(question):
            base = with_option(example, *company)
            given = [with_option(base, *filter(None, (option.flag, value))) for value in values]
            assert is_felt(run, without_option(base, option.flag), given), shlex.join(given[0])
