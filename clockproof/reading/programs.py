"""Taking away what a programming language adds to a formula: headers, types and prefixes."""

import re
from dataclasses import replace

from clockproof.derivations.notation.letters import GREEK
from clockproof.reading.source import Source

RETURN = "⏎"
MODULES = r"np|numpy|jnp|torch|math|mp|mpmath|sp|sympy|scipy|special"

_WHOLE = r"int|long|short|unsigned|size_t"
_TYPE = rf"\b(?:(?:const|static|final|var|let|auto|double|float|{_WHOLE}) +){{1,4}}"
_ARGUMENTS = r"(\([^()]*\))"
_HEADERS = (
    rf"def \w+{_ARGUMENTS}(?: ?-> ?[\w.]+)?:(?:\s*(?:\"\"\"[^\"]*\"\"\"|'''[^']*'''))?",
    r"(?:\w+ ?= ?)?lambda [\w, ]*:(?!=)",
    rf"(?:[\w.]+ ?(?:<-|=) ?)?(?:function ?|@){_ARGUMENTS}",
    rf"(?:[a-z]+ ){{0,3}}(?:double|float) \w+ ?{_ARGUMENTS}",
    rf"(?:\w+ ?:= ?)?(?:(?:{_ARGUMENTS}|\w+) ?->|proc ?{_ARGUMENTS})",
)


def without_code(source: Source) -> Source:
    if source.notation == "mathematica":
        source = source.sub(r"\\\[(\w+)\]", lambda match: GREEK.get(match[1].lower(), match[0]))
        source = source.sub(r"Subscript\[(\w+), ?(\w+)\]", r"\1_{\2}").sub(r"(?<=[\d.])\*\^", "e")
        source = source.sub(
            r"(?s)\A\s*(?:With|Module|Block)\[\{([^{}]*)\},(.*)\][\s;]*\Z", r"\1;\2"
        )
    if source.notation == "c":
        source = source.sub(r"//.*", "").sub(r"\bM_(PI|E)\b", r"\\\1")
        source = _with_whole_names(source)
    if source.notation in ("c", "r"):
        source = source.sub(r"(?<![\w.])([\d.]++(?:[eE][-+]?\d+)?)[fFL]\b", r"\1")
    source = _function_body(source.sub(r"(?m)^(import \w|from [\w.]+ import ).*|(?<=;) *%.*", ""))
    source = _without_types(source.sub(r"\breturn\b", RETURN))
    source = source.sub(rf"\b(?:(?:{MODULES}|Math)\.){{1,3}}(?=[A-Za-z])|\b(std|base)::", r"\\")
    source = source.sub(r"(?<=,) *base *=|, *exact *= *True", " ").sub(r"(?<!\d)\.(?=[*/^])", "")
    source = source.sub(r"(?<=[A-Za-z])\.(?=[A-Za-z])", "_")
    if source.notation == "mathematica":
        return source
    source = source.sub(r"\blog\[([\w./]+)\](?=\()", r"log_{\1}")  # a base, in Maple
    # An index is part of a name, as in pi[1]; it is never a factor.
    name = r"(?<=[^\W\d])(?<!\bln)(?<!\blog)(?<!\bexp)(?<!\bsqrt)"
    return source.sub(name + r"""\[["']?(\w+)["']?\]""", r"_{\1}")


def _with_whole_names(source: Source) -> Source:
    """Note C's integer variables, whose quotients it rounds."""
    names: set[str] = set()
    for declared in re.finditer(rf"\b(?:{_WHOLE}) +(?=([^;{{]{{1,200}}))", source.text):
        listed = re.split(r"\b(?:double|float)\b", declared[1])[0]
        if rounded := re.search(r"=[^,=]*?(\.|\w\()", listed):
            at = declared.start(1) + rounded.start()
            raise source.ambiguity(at, "the value", "its whole part, as C has it", "use double")
        names.update(re.findall(r"(?:^|,)\s*(\w+)", listed))
    return replace(source, whole_names=frozenset(names))


def _without_types(source: Source) -> Source:
    source = source.sub(r"\bstatic_cast<(?:double|float)>|\((?:double|float)\) *(?=\()", "float")
    source = source.sub(r"\((?:double|float)\) *([\w.]++)(?![(\[])", r"float(\1)")
    source = source.sub(rf"{_TYPE}\w+(?:, *\w+){{0,50}} *;|\((?:double|float)\)", " ")
    return source.sub(rf"{_TYPE}(?=\w+ *=)|(?m:(?:^|(?<=;)) {{0,99}}\*(?=\w+ *=))", " ")


def _function_body(source: Source) -> Source:
    """The body, if the text is the definition of one function."""
    header = re.match(rf"\s*+(?:{'|'.join(_HEADERS)})\s*(?P<brace>\{{)?", source.text)
    if header is None:
        return source
    if any("=" in arguments for arguments in header.groups("")):
        at = source.text.index("=", source.text.index("("))
        raise source.fault(at, "an argument has a default", "remove it, and give it as in k=4")
    if re.search(r"\bproc ?\(", header[0]):
        source = source.sub(r"\bend( proc)? ?[;:]?\s*\Z", "")
    end = len(source.text.rstrip())
    if header["brace"] and not source.text[:end].endswith("}"):
        raise source.fault(header.end() - 1, "a bracket is never closed")
    return source.part(header.end(), end - bool(header["brace"]))
