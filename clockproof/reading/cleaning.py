"""Recognising the notation, and taking away what is not mathematics: markup, comments, types.

What is left uses Greek letters for their commands, `=` for every kind of assignment, a line
break for LaTeX's `\\\\`, and a backslash before a name that is certainly a function or a constant.
"""

import re
import unicodedata
from dataclasses import replace

from clockproof.derivations.notation.letters import ACCENTS, GREEK
from clockproof.reading.source import Notation, Source

RETURN = "⏎"

_MODULES = r"np|numpy|jnp|torch|math|mp|mpmath|sp|sympy|scipy|special"
_TYPES = r"double|float|int|long|auto"
_SIGNS: tuple[tuple[Notation, str], ...] = (
    (
        "mathematica",
        r"\b(Log|Exp|Sqrt|Gamma|LogGamma|Binomial|Power|Abs|Subscript)\[|\\\[[A-Z][a-z]+\]",
    ),
    ("latex", r"\\|\A\s*\$|\$[^$]*\$|[\^_]\{|& ?=|= ?&"),
    ("numpy", r"\b(np|numpy|jnp)\.[a-z]"),
    ("math", rf"\b({_MODULES})\.[A-Za-z]|\bdef \w+\(|\blambda [\w, ]{{1,99}}:(?!=)"),
    ("r", r"<-|\bfunction ?\(|\bl?choose\("),
    ("c", rf"\b({_TYPES}) +[A-Za-z]|\((double|float)\)|\bstd::|\bM_(PI|E)\b|\bMath\.[A-Za-z]"),
    ("maple", r"(?s)\A(?=.*:=).*;\s*\Z"),
    ("c", r"(?s)\A(?!.*(\^|\*\*))(?=.*\b(return\b|pow\()).*;"),
    ("unicode", r"[^\x00-\x7f\s]"),
    ("python", r"\A(?![^^]*\^)[\s\S]*\*\*"),
)
_CHARACTERS = {
    **dict.fromkeys("−–‐‑‒", "-"),
    **dict.fromkeys("·⋅×∗∙•", "*"),
    **dict.fromkeys("÷∕⁄", "/"),
    **dict.fromkeys("≈≃≡≔≅≜←", "="),
    **dict.fromkeys("\u200b\u200c\u200d\u2060\u2061\u2062\ufeff\u00ad", " "),
    **dict.fromkeys("ℯⅇ", "\\e "),
    **{"∣": "|", "′": "'", "’": "'", "ˆ": "^", "∆": "Δ"},
}
_LAYOUT = """
    left right middle big Big bigg Bigg bigl Bigl biggl Biggl bigr Bigr biggr Biggr displaystyle
    textstyle scriptstyle nonumber notag quad qquad thinspace medspace enspace boxed ensuremath
    allowbreak rm it bf , ; : ! > [ ] ( )
"""
_COMMANDS = {
    **GREEK,
    **{f"var{name}": GREEK[name] for name in ("epsilon", "theta", "kappa", "phi", "rho")},
    **dict.fromkeys(("cdot", "times", "ast"), "*"),
    **dict.fromkeys(("approx", "simeq", "equiv", "coloneqq", "triangleq", "doteq"), "="),
    **dict.fromkeys(("vert", "lvert", "rvert", "mid"), "|"),
    **{"div": "/", "lbrack": "[", "rbrack": "]", "lparen": "(", "rparen": ")", "_": "_"},
    **{"lbrace": "⦃", "rbrace": "⦄", "{": "⦃", "}": "⦄", "langle": "⟨", "rangle": "⟩"},
    **dict.fromkeys([*_LAYOUT.split(), " ", "\n"], " "),
}
_RAISED = "⁰¹²³⁴-⁾ⁿⁱᵃᵇᶜᵈᵉᶠᵍʰʲᵏˡᵐᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴺᴾᴿᵀᴸᵅᵝᵞᶿ"
_LOWERED = "₀-₎ₐₑₒₓₕ-ₜᵢᵣᵤᵥⱼ"
_FONTS = r"mathrm|mathit|mathbf|mathsf|mathbb|mathcal|boldsymbol|bm|operatorname\*?|mathop|"
_FONTS += r"text|textrm|textit|textnormal|mbox"
_SCRIPT = r"(?:\{[^{}]*\}|[^\W_])"
_ENVIRONMENTS = r"equation|align|aligned|eqnarray|gather|gathered|multline|split|displaymath"


def clean(text: str) -> Source:
    source = Source.of(text).sub(r"\r\n?", "\n").sub(r"```\w*|`|\A\s*(>>>|>) ", " ")
    source = source.sub(r"(?<!\\)\\\n", " ").sub(r"(?<!\\)#.*", "")
    comment = r"(?s)/\*.*?(\*/|\Z)|\(\*.*?(\*\)|\Z)"
    source = source.sub(comment, lambda match: " " if match[1] or match[2] else match[0])
    source = source.sub(r"(?m)(?:^|(?<=[;{]))[ \t]{0,99}//.*", "")
    found = [notation for notation, sign in _SIGNS if re.search(sign, source.text)]
    source = _plain_characters(replace(source, notation=found[0] if found else "text"))
    source = _without_markup(source) if source.is_latex else _without_code(source)
    return source.sub(r":=|==|<<?-(?!-)" if source.notation == "r" else r":=|==", "=")


def _plain_characters(source: Source) -> Source:
    if source.text.isascii():
        return source

    def plain(text: str) -> str:
        return unicodedata.normalize("NFKC", text).replace("−", "-")

    def fraction(match: re.Match[str]) -> str:
        return r" \frac{{{}}}{{{}}}".format(*plain(match[0]).split("⁄"))

    def character(match: re.Match[str]) -> str:
        known = _CHARACTERS.get(match[0]) or _CHARACTERS.get(plain(match[0]))
        return known or unicodedata.normalize("NFKD", match[0])

    fractions = r"[¼-¾⅐-⅞]|[⁰¹²³⁴-⁹]{1,9}⁄[₀-₉]+|(?<![\w.^])[0-9]+⁄[0-9]+(?![\d.])"
    return (
        source.sub(fractions, fraction)
        .sub(f"[{_RAISED}]+", lambda match: f"^{{{plain(match[0])}}}")
        .sub(f"[{_LOWERED}]+", lambda match: f"_{{{plain(match[0])}}}")
        .sub(r"[^\x00-\x7f]", character)
    )


def _without_markup(source: Source) -> Source:
    # A % straight after a digit may be a percentage: it stays, to be refused.
    source = source.sub(r"(?<![\\\d])%.*|(?<=\d)%(?=\n)", "").sub(r"\s+", " ")
    source = source.sub(r"\\\\\*?( ?\[[-\d. ]+[a-z]{2}\])?", "\r")
    source = source.sub(rf"\\(begin|end) ?\{{({_ENVIRONMENTS})\*?\}}(\[[tbc]\])?", " ")
    source = source.sub(r"\\(label|tag|hspace)\*? ?\{([^{}]|\{[^{}]*\})*\}", " ")
    source = source.sub(r"\\(qquad|quad|eqno) ?\(\d[\d.]*[a-z]?\)(?=[ $]*(\\\])?[ $]*$)", " ")
    source = source.sub(r"\\(left|right|[bB]igg?[lr]?) ?\.|[$&~]", " ")
    source = source.sub(r"\\(?:mathrm|text|textrm) ?(?:\{ ?e ?\}| e\b)|\{\\rm e\}", r"\\e ")
    source = source.sub(r"\\([A-Za-z]+|[\s\S])", lambda match: _COMMANDS.get(match[1], match[0]))
    source = source.sub(" {2,}", " ").sub(r" ?([_^]) ?", r"\1")
    source = source.sub(rf"(?<=[_^])\\(?:{_FONTS}) ?(?=\{{)", "")
    source = source.sub(rf"\\(?:{_FONTS}) ?\{{([^{{}}]*)\}}(?=[_^'])", r" \1")
    source = source.sub(rf"\\(?:{_FONTS}) ?\{{([^{{}}]*)\}}", r" \1 ")
    source = source.sub(rf"\\(?:{_FONTS})(?![a-z])", " ")
    source = source.sub(
        r"\\(?:wide)?(hat|bar|tilde|overline) ?(?:\{ *(\w)([^{}]*(?:\{[^{}]*\})?)\}|(\w))",
        _accented,
    )
    source = source.sub(r"(?<![\w}^])\{ *([^\W\d_][\u0300-\u036f]?) *\}(?=_)", r" \1")
    source = source.sub(rf"(\^{_SCRIPT})(_{_SCRIPT})", r"\2\1")
    source = source.sub(r"(?<=[-+=*\r]) ?\{\}|\{\}(?= ?[-+=])(?<![_^}]\{\})|(?<=Δ) ", "")
    return source.sub("\r", "\n")


def _accented(match: re.Match[str]) -> str:
    kind, letter, rest, alone = match.groups("")
    # The space ends a command before it, but would part a subscript from its name.
    apart = "" if match.string[match.start() - 1 : match.start()] in ("_", "^") else " "
    if not re.fullmatch(r"\w*(_\{[^{}]*\})? *", rest):
        return match[0]
    return apart + (letter or alone) + ACCENTS.get(kind, ACCENTS["bar"]) + rest.strip()


def _without_code(source: Source) -> Source:
    if source.notation == "mathematica":
        source = source.sub(r"\\\[(\w+)\]", lambda match: GREEK.get(match[1].lower(), match[0]))
        source = source.sub(r"Subscript\[(\w+), ?(\w+)\]", r"\1_{\2}").sub(r"(?<=[\d.])\*\^", "e")
    if source.notation == "c":
        source = source.sub(r"//.*", "").sub(r"\bM_(PI|E)\b", r"\\\1")
    if source.notation in ("c", "r"):
        source = source.sub(r"(?<![\w.])([\d.]++(?:[eE][-+]?\d+)?)[fFL]\b", r"\1")
    source = _function_body(source.sub(r"(?m)^(import \w|from [\w.]+ import ).*|(?<=;) *%.*", ""))
    source = source.sub(r"\breturn\b", RETURN)
    source = source.sub(
        rf"\((double|float)\)|\b((const|static|final|var|let|{_TYPES}) +){{1,4}}(?=\w+ *=)", " "
    )
    source = source.sub(rf"\b(?:(?:{_MODULES}|Math)\.){{1,3}}(?=[A-Za-z])|\b(std|base)::", r"\\")
    source = source.sub(r"(?<=,) *base *=", " ").sub(r"(?<!\d)\.(?=[*/^])", "")
    source = source.sub(r"(?<=[A-Za-z])\.(?=[A-Za-z])", "_")
    if source.notation == "mathematica":
        return source
    # An index is part of a name, as in pi[1]; it is never a factor.
    name = r"(?<=[^\W\d])(?<!\bln)(?<!\bexp)(?<!\bsqrt)"
    index = r"""\[["']?(\w+)["']?\](?:(?<!log\[\w\])|(?=\())"""
    return source.sub(name + index, r"_{\1}")


def _function_body(source: Source) -> Source:
    """The body, if the text is the definition of one function whose arguments have no defaults."""
    arguments = r"\([^()=]*\)"
    headers = (
        rf"def \w+{arguments}(?: ?-> ?[\w.]+)?:(?:\s*\"\"\"[^\"]*\"\"\")?",
        r"(?:\w+ ?= ?)?lambda [\w, ]*:(?!=)",
        rf"(?:[\w.]+ ?(?:<-|=) ?)?function ?{arguments}",
        rf"(?:[a-z]+ ){{0,3}}(?:double|float) \w+ ?{arguments}",
        rf"(?:\w+ ?:= ?)?(?:{arguments}|\w+) ?->",
    )
    header = re.match(rf"\s*+(?:{'|'.join(headers)})\s*(\{{)?", source.text)
    if header is None:
        return source
    end = len(source.text.rstrip())
    if header[1] and not source.text[:end].endswith("}"):
        raise source.fault(header.end() - 1, "a bracket is never closed")
    return source.part(header.end(), end - bool(header[1]))
