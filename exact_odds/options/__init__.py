"""How an option is declared, and how a call reads its options.

A question declares a record, which is a subclass of `Options` with an `Option` for each keyword.
Every front is built from that record, and the question gets it with each value already read.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from fractions import Fraction
from functools import cache, cached_property, partial, wraps
from inspect import Parameter, Signature
from typing import (
    TYPE_CHECKING,
    Any,
    ClassVar,
    Generic,
    ParamSpec,
    Protocol,
    Self,
    TypeVar,
    cast,
    dataclass_transform,
    get_args,
    get_origin,
    get_type_hints,
    overload,
)

from exact_odds.errors import InputError, about, blaming
from exact_odds.reading.files import claim, guarded
from exact_odds.reading.numbers import Number, read_integer, text_of
from exact_odds.wording import as_flag, named, quoted, suggestion

Given = TypeVar("Given")
Value = TypeVar("Value")
Record = TypeVar("Record", bound="Options")
Keywords = ParamSpec("Keywords")
Answer_co = TypeVar("Answer_co", covariant=True)

_JSON_TYPES: dict[str, list[type]] = {
    "boolean": [bool],
    "string": [str],
    "number": [int],
    "array": [Iterable, Sequence],
    "object": [Mapping],
}


def _as_given(value: Any) -> Any:
    return value


@dataclass(eq=False)
class Option(Generic[Given, Value]):
    """One input of a question. A caller gives a `Given`, which `reader` turns into a `Value`.

    Its name in its record is its keyword, in the library and over HTTP. The page shows its `label`.
    On the command line it is `flag`, and `metavar` stands for its value.

    A `local` option names a file to write, a process or a host, so no request or citation may use
    it. An option with no label is for the library alone. `file_name` is for one that takes a file,
    and names the text that a request sends in that file's place; `sent` converts any other value
    from a request. Someone who types a flag that is `confused_with` this one gets the `hint`.
    """

    label: str = ""
    metavar: str = ""
    help: str = ""
    reader: Callable[[Any], Value] = _as_given
    _: KW_ONLY
    default: Value | None = None
    flag: str = ""
    required: bool = False
    repeatable: bool = False
    positional: bool = False
    local: bool = False
    file_name: str = ""
    sent: Callable[[Any], Any] = _as_given
    confused_with: Sequence[str] = ()
    hint: str = ""

    def __set_name__(self, record: type, keyword: str) -> None:
        self.record, self.keyword, self.flag = record, keyword, self.flag or as_flag(keyword, "")

    @overload
    def __get__(self, options: None, record: type) -> Self: ...
    @overload
    def __get__(self, options: "Options", record: type) -> Value: ...
    def __get__(self, options: "Options | None", record: type) -> Any:
        return self if options is None else self.default

    if TYPE_CHECKING:  # it tells a type checker what the keyword takes

        def __set__(self, options: "Options", given: Given | None) -> None: ...

    @property
    def is_switch(self) -> bool:
        return self.reader is bool

    @cached_property
    def json_types(self) -> list[str]:
        """The JSON types that a request may give for this option, which follow from `Given`."""
        given = get_args(get_type_hints(self.record)[self.keyword])[0]
        kinds = {get_origin(kind) or kind for kind in (given, *get_args(given))}
        return [name for name, classes in _JSON_TYPES.items() if kinds.intersection(classes)]

    def read(self, given: object) -> Value:
        # An error in a file already names its place.
        with blaming(self.keyword) if self.file_name else about(self.keyword):
            return self.reader(given)

    def but(self, **changes: Any) -> Self:
        """Copy this option for another question, with some changes."""
        return replace(self, **changes)


Amount = Option[Number, Fraction | None]
Whole = Option[int | str, int | None]
Words = Option[str, str | None]
Texts = Option[Sequence[str], Sequence[str]]
Switch = Option[bool, bool]


def switch(label: str, help: str) -> Switch:
    return Option(label, "", help, bool, default=False)


def whole(least: int | None = None, most: int | None = None) -> Callable[[object], int]:
    return partial(read_integer, least=least, most=most)


class OneOf:
    """Reads a word that must be among `choices`, which the page offers as a menu."""

    def __init__(
        self, choices: Collection[str], spellings: Mapping[str, str] | None = None
    ) -> None:
        self.choices, self.spellings = choices, spellings or {}

    def __call__(self, value: object) -> str:
        word = text_of(value).replace("_", "-").replace(" ", "-")
        if (word := self.spellings.get(word, word)) not in self.choices:
            raise InputError(f"there is no {quoted(value)}. {suggestion(word, self.choices)}")
        return word


def as_list(given: object) -> list[Any]:
    """Read one value, or several, as a list."""
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def split_values(text: str) -> list[str]:
    """Split a list of values at its semicolons if it has any, and else at its spaces."""
    return [value.strip() for value in text.split(";" if ";" in text else None) if value.strip()]


class KeywordError(InputError, TypeError):
    """A call was given a keyword that it does not take, or lacks one that it needs."""


@dataclass_transform(kw_only_default=True)
class _Frozen:
    as_given: Mapping[str, Any]  # the options that the caller gave, before they were read

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"{name} was read once, and cannot be changed")


class Options(_Frozen):
    """The options of one call, each already read. One that is None counts as left out."""

    first: ClassVar[str] = "shoe"  # the keyword that a call may also take by position

    def __init__(self, **keywords: Any) -> None:
        declared = self.declared()
        if unknown := min(keywords.keys() - declared.keys(), default=None):
            fix = hint_for(as_flag(unknown, ""), declared.values())
            fix = fix or suggestion(unknown, declared, "See the call's signature.")
            raise KeywordError(f"unexpected keyword argument {unknown!r}. {fix}")
        given = {keyword: value for keyword, value in keywords.items() if value is not None}
        for keyword, option in declared.items():
            if option.required and keyword not in given:
                raise KeywordError.phrased("{} is missing. Add it.", named(keyword))
        # Files to write come first, so that none of them can also be read.
        for keyword in sorted(given, key=lambda keyword: not declared[keyword].local):
            if declared[keyword].local and declared[keyword].metavar == "FILE":
                claim(keyword, given[keyword])
            vars(self)[keyword] = declared[keyword].read(given[keyword])
        vars(self)["as_given"] = given

    def __contains__(self, keyword: object) -> bool:
        return keyword in self.as_given

    @classmethod
    @cache
    def declared(cls) -> Mapping[str, Option[Any, Any]]:
        """Each option by its keyword: the record's own, and then those that it inherits."""
        members = (item for record in cls.__mro__ for item in vars(record).items())
        return {name: getattr(cls, name) for name, member in members if isinstance(member, Option)}

    @classmethod
    def offered(cls) -> list[Option[Any, Any]]:
        """The options that the command line, the server and the page offer."""
        return [option for option in cls.declared().values() if option.label]

    def seen_as(self, record: type[Record]) -> Record:
        """View these values as another record, whose further options count as left out."""
        other = object.__new__(record)
        vars(other).update(vars(self))
        return other


def hint_for(flag: str, options: Iterable[Option[Any, Any]]) -> str:
    """What to tell someone who typed this flag, if it is known to be mistaken for another."""
    return " ".join(option.hint for option in options if flag in option.confused_with)


class Call(Protocol[Keywords, Answer_co]):
    """A function of the library, whose keywords are the options of the record that it `takes`."""

    takes: type[Options]

    def __call__(
        self, first: Any = None, /, *_: Keywords.args, **keywords: Keywords.kwargs
    ) -> Answer_co: ...


def taking(
    record: Callable[Keywords, Record],
) -> Callable[[Callable[[Record], Answer_co]], Call[Keywords, Answer_co]]:
    """Turn a function of a record into one that takes the record's options as keywords."""
    takes = cast(type[Options], record)

    def decorate(answer: Callable[[Any], Answer_co]) -> Any:
        @wraps(answer)
        def call(first: Any = None, /, **keywords: Any) -> Answer_co:
            by_position = {} if first is None else {takes.first: first}
            with guarded():
                return answer(takes(**by_position, **keywords))

        vars(call).update(takes=takes, __signature__=_signature(takes))
        return call

    return decorate


def _signature(record: type[Options]) -> Signature:
    """Describe the keywords for `help`, and for a notebook's completion."""
    first = [Parameter(record.first, Parameter.POSITIONAL_OR_KEYWORD, default=None)]
    others = (keyword for keyword in record.declared() if keyword != record.first)
    keywords = [Parameter(keyword, Parameter.KEYWORD_ONLY, default=None) for keyword in others]
    return Signature(first + keywords)
