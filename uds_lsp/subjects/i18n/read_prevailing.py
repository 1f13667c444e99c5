"""Tell which language other than English a text is in."""

from collections import Counter

import regex

from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.i18n import scripts
from uds_lsp.subjects.i18n.facts import SkillLanguage
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.roles import Genre

# For each script, the language that most skills in it are in. Kana come before the Han that they mix with.
_BY_SCRIPT = ("ko", "zh", "ru", "ar", "he", "hi", "el", "th", "bn", "ta", "ka", "hy")
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
_COMMON_WORDS = {
    "en": "the and for with when to of or from that this is are in on by",
    "es": "el la los las de del para con cuando una y que en por",
    "pt": "os da das dos de para com quando uma e que em ao não",
    "fr": "le la les des de du pour avec quand une et que dans lorsque",
    "de": "der die das und für mit wenn eine ein von zu oder bei",
    "it": "il le gli di della per con quando una e che nel",
    "nl": "het een van en voor met wanneer als bij",
    "pl": "i w z na do dla gdy się lub oraz",
    "tr": "ve için ile bir bu veya olarak kullanın",
    "vi": "và cho của khi các một với để dùng",
    "id": "dan untuk yang dengan saat atau dari gunakan",
}
# Words that English spells with an accent too.
_LOANWORDS = compiled(
    r"(?:café|résumé|resumé|naïve\w*|façade|déjà|cliché|rôle|décor|exposé|précis|touché|voilà|à|vis-à-vis"
    r"|coördinat\w+|über|fiancée?|soirée|entrée|sauté\w*|crème|jalapeño|piñata|doppelgänger|moiré|bézier)s?"
)
_LATIN_WORD = regex.compile(r"\p{Latin}[\p{Latin}\p{M}]*")


def read_skill_language(doc: Document) -> SkillLanguage | None:
    """Return the language of a skill's description or else of its body, or None if that is English."""
    if doc.place.genre is not Genre.SKILL or doc.text.isascii():
        return None
    tag = main_language(doc.header.text_at("description"))
    if not tag and len(doc.text.encode()) > len(doc.text) * 1.3:  # Other scripts take several bytes a letter.
        tag = main_language(doc.text[:4000])
    return SkillLanguage(tag) if tag else None


def main_language(text: str) -> str:
    """Return the tag of the language that most of a text is in, or "" if it is English or unknown."""
    if text.isascii():
        return ""
    words = [word.lower() for word in _LATIN_WORD.findall(text)]
    if scripts.foreign_size(text)[1] > len(words):
        if _KANA.search(text):
            return "ja"
        sizes = {tag: len(script.findall(text)) for tag in _BY_SCRIPT if (script := scripts.own_script(tag))}
        return max(sizes, key=sizes.__getitem__) if any(sizes.values()) else ""
    counted = Counter(words)
    scores = {tag: sum(counted[word] for word in common.split()) for tag, common in _COMMON_WORDS.items()}
    best = max(scores, key=scores.__getitem__)
    return best if best != "en" and scores[best] > 1 else ""


def has_foreign_words(text: str) -> bool:
    """Say whether a text holds words of another language. Symbols, emoji and a name's accent are none."""
    if scripts.first_foreign(text):
        return True
    words = _LATIN_WORD.findall(text)
    accented = [
        one for one in words if len(one) > 1 and not one.isascii() and not _LOANWORDS.fullmatch(one.lower())
    ]
    is_english = not set(_COMMON_WORDS["en"].split()).isdisjoint(words) and not main_language(text)
    # Among English words, or after the first, a capital marks a name: Pokémon, Diátaxis.
    return any(word[0].islower() or (not is_english and word is words[0]) for word in accented) or bool(
        accented and main_language(text)
    )
