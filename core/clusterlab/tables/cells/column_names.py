"""Column names: making them unique, and what they hint at."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import lru_cache, wraps
from typing import TypeVar

T = TypeVar("T")

LATITUDE = "lat|latitude?|latitudine|breitengrad|breedtegraad"
LONGITUDE = "lon|lng|long|longitude?|longitudine|langengrad|lengtegraad"

_LONGEST = 200
_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)
_THINGS = (
    "account|acct|case|client|cust|customer|emp|employee|household|individual|invoice|item"
    "|member|order|participant|passenger|patient|person|player|product|record|respondent|row"
    "|sample|serial|session|shop|store|student|subject|ticket|transaction|user|vendor"
    "|subj|pat|animal|mouse|rat|plot|school|family|worker|driver|donor|clinic|hospital|district"
    "|child|infant|pupil|teacher|doctor|volunteer|rater|judge|panelist|firm|company|farm|village"
    "|tract|ward|precinct|team|tree|plant|specimen|chick|bird|cow|pig|dog|rabbit|monkey|litter"
    "|kunde|teilnehmer|proband|vp|versuchsperson|sujet|repondant|sujeto|sujeito|cliente|paciente"
    "|participante|encuestado|soggetto|paziente|partecipante|klant|deelnemer|proefpersoon"
)
_ID = re.compile(
    r"(?:.* )?(?:id|uid|uuid|guid|identifier|pk|sku|ean|upc|isbn|ssn|fips|zip|zipcode|postcode|plz)"
    rf"|(?:.* )?(?:{_THINGS}|phone|card|reference|ref|sr|sl) ?(?:id|no|nr|num|number|key|#)"
    r"|id .*|(?:.* )?(?:zip|postal|post|fips) code|phone|telephone|tel|fax|blz"
    r"|\w*nummer|\w{4,}nr|seqn|identifiant(?: .*)?|identificador(?: .*)?|identificativo(?: .*)?"
    r"|matricule|matricola|kennung|dni|nif|cpf|cnpj|siret|siren|bsn|iban"
    rf"|(?:numero|num|no|nr|nro|n|cod|codigo|codice) (?:(?:de|du|do|di|del) )?(?:{_THINGS})"
    r"|(?:site|study|device|geo)id"
)
_ENDS_IN_ID = re.compile(r"\w{2,}(?<![ps]a|he|ac|[lq]u|ox|or|er)(?<![bo])id")
"""As usgsid does, and not the words: amountpaid, snelheid, uricacid, fluid, dioxid, maxbid."""
_CODE = re.compile(r"(?:.* )?(?<!of )(?:code|key)|(?:code|codigo|codice)(?: .*)?")
_COUNTER = re.compile(
    rf"(?:{_THINGS}|rownames|row names|index|idx|obs|observation|line|no|nr|num|number|#|rank"
    r"|unnamed \d+|index level \d+|[cps]id|(?:\S+ ){1,2}(?:no|nr)|.* #)"
)
_GROUP = re.compile(
    r"(?:.* )?(?<!per )(?<!in )(?<!of )(?<!at )(?<!by )(?:class|label|cluster|segment|group"
    r"|category|type|kind|species|variety|cultivar|region|channel|country|state|district|zone"
    r"|department|branch|sex|gender|race|ethnicity|status|marital|occupation|origin|brand"
    r"|division|county|treatment|site|batch|geschlecht|gruppe|bundesland|sexe|groupe|departement|sexo"
    r"|genero|grupo|regiao|provincia|sesso|gruppo|regione|geslacht|groep|regio)(?: \d+)?|target"
)
_BACKGROUND = re.compile(
    r"(?:.* )?(?:region|channel|country|state|district|zone|county|site|department|branch|division"
    r"|sex|gender|race|ethnicity|marital|occupation|group|treatment|batch|id|code)"
)
_OUTCOME = re.compile(
    r"(?:true |known |source )?(?:class|label|cluster|segment|target|species|outcome|diagnosis)"
    r"(?: label| name)?|ground truth|truth"
)
_YEAR = re.compile(r"(?:.* )?(?:year|yr|fy|decade|jahr|annee|ano|jaar|anno|vintage|cohort)(?: .*)?")
_DATE = re.compile(
    r"(?:.* )?(?<!to )(?:date|datum|fecha|dob|birthdate|birthday|datetime|timestamp|signup|created"
    r"|updated|joined)(?: .*)?"
)
_CALENDAR = re.compile(r"month|day|weekday|quarter|week|day of (?:the )?(?:week|month|year)")
_MEASURE = re.compile(
    r"[xyz](?: \d)?|(?:.* )?(?:age|dose|temp|temperature|height|weight|length|width|depth|size"
    r"|distance|speed|price|cost|income|spend|score|rating|count|amount|value|visits|years|days"
    r"|hours|minutes|seconds|percent|quantity|pressure|mass|volume|area|radius|angle|position|rate"
    r"|salary|revenue|sales|calories|level|duration|frequency|voltage|concentration)(?: .*)?"
    r"|(?:number|no|num|n) .*|.* (?:[kcm]?m|[km]?g|ml|ms|hz|usd|eur|pct)"
)
_LABEL = re.compile(r"(?:.* )?(?:name|country|city|region|state|gene|wavelength)")
_CURRENCY = re.compile(r"(?:currency|ccy|curr|wahrung|devise|moneda)(?: code)?")
_MONEY = re.compile(
    r"(?:.* )?(?:price|cost|income|spend|amount|salary|wage|pay|revenue|sales|balance|fee|total"
    r"|value|budget|profit)(?: .*)?"
)
_HINTS = {
    "currency": _CURRENCY, "money": _MONEY, "outcome": _OUTCOME, "background": _BACKGROUND,
    "ends in id": _ENDS_IN_ID, "nameless": re.compile(""),
    "id": _ID, "code": _CODE, "counter": _COUNTER, "group": _GROUP,
    "year": _YEAR, "date": _DATE, "calendar": _CALENDAR, "measure": _MEASURE, "label": _LABEL,
}  # fmt: skip


def remembered_by_shape(judge: Callable[[str], T]) -> Callable[[str], T]:
    """For a test of names that takes one digit for another, so that x17 answers for x18."""
    remembered = lru_cache(4096)(lambda shape: judge(shape.decode()))
    return wraps(judge)(
        lambda name: remembered(name[:_LONGEST].encode(errors="replace").translate(_ZEROS))
    )


@remembered_by_shape
def hints(name: str) -> frozenset[str]:
    """The keys of `_HINTS` that fit a name. They go by whole words, so "paid" is no "id"."""
    words = words_of(name)
    return frozenset(hint for hint, pattern in _HINTS.items() if pattern.fullmatch(words))


@lru_cache(8192)
def words_of(name: str) -> str:
    """In lower case, without accents or punctuation: "DuréeTotale (s)" is "duree totale s"."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name[:_LONGEST]))
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=ID)(?=[A-Z][a-z])", " ", plain)
    return " ".join(re.findall(r"[^\W\d_]+|\d+|#", spaced.lower()))


def unique_names(names: Iterable[str]) -> list[str]:
    """A blank name becomes "Column 3", and a repeated one "score (2)"."""
    wanted = [" ".join(name.split()) for name in names]
    taken, given = set(wanted), set()
    copies: dict[str, int] = {}
    unique = []
    for position, name in enumerate(wanted, 1):
        if not name or name in given:
            name = name or f"Column {position}"
            copies[name] = copies.get(name, 1) + 1
            name = free_name(name, taken, copies[name])
        taken.add(name)
        given.add(name)
        unique.append(name)
    return unique


def free_name(name: str, taken: set[str], copy: int = 2) -> str:
    """`copy` is the first number worth trying."""
    free = name
    while free in taken:
        free = f"{name} ({copy})"
        copy += 1
    return free
