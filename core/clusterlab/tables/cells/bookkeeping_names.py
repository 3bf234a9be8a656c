"""What survey tools call the things that they record beside the answers.

The patterns are for a name in lower case, without accents, spaces or punctuation.
"""

import re
from enum import StrEnum

from clusterlab.tables.cells.column_names import words_of


class Record(StrEnum):
    """With the reason that the user is shown."""

    PROGRESS = "how far the respondent got"
    TIME = "time taken to answer"
    PLACE = "where the survey was filled in"
    SEED = "the survey tool's random seed"
    WEIGHT = "a sampling weight"
    RESPONDENT = "the respondent's number"
    OTHER = "the survey tool's own record"


_TIME_UNIT = (
    r"(?:(?:in|en|em)?(?:s|secs?|sek|seg|seconds|sekunden|secondes|segundos|secondi|seconden"
    r"|min|mins|minutes|minuten|minutos|minuti))?"
)
_PLACE = (
    r"(?:lat|lon|lng|long|latitude?|longitude?|latitudine|longitudine|breitengrad|langengrad"
    r"|breedtegraad|lengtegraad)"
)

_OF_TOOLS = {
    Record.PROGRESS: r"lastpage|maxpage|letzteseite|dernierepage|ultimapagina|laatstepagina"
    r"|lastpageseen|dispcode",
    Record.TIME: r"(?:interview|survey|questionnaire)(?:time|duration|length)" + _TIME_UNIT
    + r"|lengthofinterview|timesum|timersi|degtime|grouptime\d*|bearbeitungs(?:zeit|dauer)"
    r"|.*(?:firstclick|lastclick|pagesubmit)|(?:q\d+|timing|timer).*clickcount"
    r"|(?:gruppen|fragen)zeit.+|questiontime.+",
    Record.PLACE: rf"(?:location|standort){_PLACE}"
    rf"|{_PLACE}(?:de|da|della|van)?(?:la|l)?(?:emplacement|ubicacion|localizacao|posizione|locatie)",
    Record.SEED: r"zufallsstartwert|zufallsgeneratorstartwert|tetedeserie",
    Record.WEIGHT: r"(?:sampling|survey|design|poststrat|poststratification|raking|rim)weights?"
    r"|pweight|(?:final|samp|svy|per|hh)wg?t|fnlwgt|gewichtung(?:sfaktor)?|(?:design|stichproben)"
    r"gewicht|poidsde(?:sondage|redressement)|pesoa?m[ou]e?stral|pesocampionario|weegfactor"
    r"|factordeexpansion|ponderador",
    Record.RESPONDENT: r"responseid|antwortid|iddela(?:reponse|respuesta)|idde(?:reponse|respuesta)"
    r"|iddaresposta|idrisposta|antwoordid|collectorid|networkid|lfdn",
    Record.OTHER: r"recordeddate|distributionchannel|userlanguage|externalreference"
    r"|recipient(?:email|firstname|lastname)|q(?:recaptcha|relevantid|ballotbox).*|customdata\d*"
    r"|submitdate(?:utc)?|startlanguage|datestamp|ipaddr|refurl|startsprache|datumabgeschickt"
    r"|languededepart|datedesoumission|lenguajeinicial|idiomainicial|linguainiziale|begintaal"
    r"|questnnr|lastdata|missrel|qviewer|mailsent|redcap.+",
}  # fmt: skip
"""Names that few other tables have."""

_COMMON = {
    Record.PROGRESS: r"(?:survey)?progress|fortschritt|progression|avancement|progres+o|avanzamento"
    r"|voortgang|(?:percent|pct)?completed?|finished|completion(?:rate)?|abgeschlossen|beendet"
    r"|termine|finalizado|concluido|completato|finito|voltooid|.+complete",
    Record.TIME: r"(?:(?:total)?(?:duration|time)|dauer|duree|duracion|duracao|durata|duur|loi"
    r"|(?:time|seconds|minutes)(?:taken|spent|tocomplete)|elapsed(?:time)?|(?:completion|response)"
    rf"time|gesamtzeit|te[im]+p[os]total|tempototale|totaletijd){_TIME_UNIT}|time\d{{3}}",
    Record.PLACE: rf"(?:geo|gps|ip)?{_PLACE}|.*(?:gps|geopoint|location)(?:{_PLACE}|altitude"
    r"|precision|accuracy)",
    Record.SEED: r"(?:random)?seed|semilla|semente|seme|graine|startwert",
    Record.WEIGHT: r"(?:final|sample|case|person)?(?:weights?|wg?t|wght)\d*|gewicht|poids|peso"
    r"|ponderation|ponderacion|ponderacao|weging",
    Record.RESPONDENT: r"(?:respondent|resp|befragter|repondant|encuestado|respondente"
    r"|rispondente)(?:id|no|nr|number)?",
    Record.OTHER: r"(?:response)?status|responsetype|language|sprache|langue|idioma|lingua|taal"
    r"|mode|missing|ref|browser|device(?:type)?|useragent|.*(?:operatingsystem|resolution)"
    r"|(?:antwort|reactie)type?|typedereponse|tipode(?:respuesta|resposta)|tipodirisposta"
    r"|.*displayorder.*|(?:fl|q)\d+do.*",
}  # fmt: skip
"""Names that mean this only in a survey."""

_PATTERNS = [
    (record, re.compile(pattern), names is _OF_TOOLS)
    for names in (_OF_TOOLS, _COMMON)
    for record, pattern in names.items()
]


def record_named(name: str) -> tuple[Record | None, bool]:
    """What a survey tool would record under this name, and whether only such a tool uses it."""
    letters = words_of(name).replace(" ", "")
    found = ((record, sure) for record, pattern, sure in _PATTERNS if pattern.fullmatch(letters))
    return next(found, (None, False))
