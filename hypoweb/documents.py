"""What researchers write in YAML, such as a study's design. Nothing here needs Django."""

import re
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from hypoweb.errors import InputError

MAX_BYTES = 2 * 2**20
MAX_DEPTH = 20
_PLAINLY = {
    "extra_forbidden": "there is no such field",
    "tuple_type": "it should be a list, as in [one, two]",
    "string_type": "it should be text; put text that has a colon in quotation marks",
}
_GAPS = re.compile(r"[\s-]+")


class Document(BaseModel):
    """A misspelt field is refused, since it would otherwise fall back on its default unseen."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", str_strip_whitespace=True, allow_inf_nan=False
    )

    @model_validator(mode="before")
    @classmethod
    def _spell_names_one_way(cls, fields: Any) -> Any:
        return spelt_one_way(fields) if isinstance(fields, dict) else fields


def spelt_one_way(fields: dict[str, Any]) -> dict[str, Any]:
    spelt = {_GAPS.sub("_", str(k).strip().lower()): v for k, v in fields.items()}
    if len(spelt) < len(fields):
        raise ValueError("a field is given twice, in different spellings")
    return spelt


D = TypeVar("D", bound=Document)


class _Loader(yaml.BaseLoader):
    """Every value is text until its field says otherwise, so `no` and `1.10` stay as typed."""

    depth = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        mark = self.peek_event().start_mark  # type: ignore[no-untyped-call]
        if self.check_event(yaml.AliasEvent):
            problem = "put a value that starts with * in quotation marks"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=mark)
        if self.depth > MAX_DEPTH:
            raise yaml.MarkedYAMLError(problem="it is nested too deeply", problem_mark=mark)
        self.depth += 1
        node = super().compose_node(parent, index)
        self.depth -= 1
        return node

    def construct_mapping(self, node: Any, deep: bool = False) -> dict[Any, Any]:
        fields, seen = super().construct_mapping(node, deep), set()
        for key, value in node.value:
            if key.value in seen:
                problem = f"“{key.value}” is given twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(key.value)
            if value.value in ("", "~", "null") and not value.style:
                del fields[key.value]
        return fields


def read_yaml(content: bytes, name: str) -> dict[str, Any]:
    if len(content) > MAX_BYTES:
        raise InputError(f"{name} is larger than the limit of {MAX_BYTES // 2**20} MB.")
    try:
        fields = yaml.load(content, _Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        problem = str(error.problem).replace(r"character '\t'", "a tab (indent with spaces)")
        raise InputError(f"{name}, line {line}: {problem}.") from error
    except yaml.YAMLError as error:
        raise InputError(f"{name} is not plain UTF-8 text. Save it as UTF-8.") from error
    if not isinstance(fields, dict):
        raise InputError(f"{name} should be YAML, with lines of the form “name: value”.")
    return fields


def checked(kind: type[D], fields: dict[str, Any], name: str) -> D:
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        errors = error.errors()
        # A misspelt name also shows as a missing field, which is the less helpful of the two.
        first = next((e for e in errors if e["type"] == "extra_forbidden"), errors[0])
        where = [str(part + 1) if isinstance(part, int) else part for part in first["loc"]]
        problem = first["msg"].removeprefix("Value error, ").rstrip(".")
        problem = _PLAINLY.get(first["type"], problem)
        raise InputError(f"{' > '.join([name, *where])}: {problem}.") from error


def write_yaml(document: Document) -> bytes:
    fields = document.model_dump(mode="json", exclude_none=True)
    dumped: bytes = yaml.safe_dump(fields, sort_keys=False, allow_unicode=True, encoding="utf-8")
    return dumped
