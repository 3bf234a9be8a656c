"""What survey tools call the things that they record beside the answers.

The patterns are for a name in lower case, without accents, spaces or punctuation.
"""

import re
from enum import Enum, StrEnum, auto

from clusterlab.tables.cells.column_names import LATITUDE, LONGITUDE, remembered_by_shape, words_of


class Record(StrEnum):
    """With the reason that the user is shown."""

    PROGRESS = "progress in the survey"
    TIME = "time taken to answer"
    PLACE = "respondent's location"
    SEED = "a survey's random seed"
    WEIGHT = "a sampling weight"
    RESPONDENT = "the respondent's number"
    FORM = "the state of a form"
    OTHER = "the survey tool's record"


class Use(Enum):
    """Who gives a column such a name."""

    ONLY_TOOLS = auto()
    MOSTLY_TOOLS = auto()
    ANYONE = auto()


_TIME_UNIT = (
    r"(?:(?:in|en|em)?(?:s|secs?|sek|seg|seconds|sekunden|secondes|segundos|secondi|seconden"
    r"|min|mins|minutes|minuten|minutos|minuti))?"
)
_PLACE = f"(?:{LATITUDE}|{LONGITUDE})"

_CLICKS = r"(?:firstclick|lastclick|clickcount)"

_OF_TOOLS = {
    Record.PROGRESS: r"lastpage|maxpage|letzteseite|dernierepage|ultimapagina|laatstepagina"
    r"|lastpageseen|dispcode",
    Record.TIME: rf"interviewtime|timersi|degtime|(?:q\d|timing|timer).*{_CLICKS}|.*pagesubmit"
    r"|(?:(?:group|question)time|(?:gruppen|fragen)zeit|dureepourl[ea](?:groupe|question)"
    r"|tiempode(?:lgrupo|grupo|lapregunta)|tempo(?:do|del|per)grup+o|groepstijd).+",
    Record.SEED: r"zufalls(?:generator)?startwert",
    Record.WEIGHT: r"(?:sampling|survey|poststrat|poststratification|raking)weights?|pweight"
    r"|(?:svy|per|hh)wg?t|fnlwgt|gewichtung(?:sfaktor)?|(?:design|stichproben)gewicht|weegfactor"
    r"|poidsde(?:sondage|redressement)|pesoa?m[ou]e?stral|pesocampionario|factordeexpansion"
    r"|ponderador",
    Record.RESPONDENT: r"responseid|antwortid|idde(?:la)?(?:reponse|respuesta)|iddaresposta"
    r"|idrisposta|antwoordid|collectorid|lfdn",
    Record.FORM: r"redcap.+",
    Record.OTHER: r"recipient(?:email|firstname|lastname)|q(?:recaptcha|relevantid|ballotbox).*"
    r"|submitdateutc|startlanguage|startsprache|datumabgeschickt|languededepart|lenguajeinicial"
    r"|idiomainicial|linguainiziale|begintaal|questnnr|lastdata|missrel|qviewer",
}

_MOSTLY_OF_TOOLS = {
    Record.TIME: r"(?:duration|dauer|duree|duracion|duracao|durata|duur)(?:in|en|em)se[ckg].*|loi"
    r"|(?:(?:time|seconds|minutes)(?:taken|tocomplete)|completiontime|lengthofinterview|timesum"
    r"|(?:interview|survey|questionnaire)(?:time|duration|length)|bearbeitungs(?:zeit|dauer))"
    + _TIME_UNIT,
    Record.PLACE: r"location(?:latitude|longitude)|standort(?:breiten|langen)grad"
    rf"|{_PLACE}(?:de|da|della|van)?(?:la|l)?(?:emplacement|ubicacion|localizacao|posizione|locatie)",
    Record.OTHER: r"recordeddate|submitdate|datestamp|networkid|externalreference|customdata\d*"
    r"|userlanguage|benutzersprache|languedelutilisateur|idiomad(?:el|o)usuario|gebruikerstaal"
    r"|lingua(?:dell)?utente",
}

_COMMON = {
    Record.PROGRESS: r"(?:survey)?progress|fortschritt|progression|avancement|progres+o|avanzamento"
    r"|voortgang|(?:percent|pct)?completed?|finished|completion(?:rate)?|abgeschlossen|beendet"
    r"|termine|finalizado|concluido|completato|finito|voltooid",
    Record.TIME: r"(?:(?:total)?(?:duration|time)|dauer|duree|duracion|duracao|durata|duur"
    r"|(?:time|seconds|minutes)spent|elapsed(?:time)?|response"
    rf"time|gesamtzeit|te[im]+p[os]total|tempototale|totaletijd){_TIME_UNIT}|time\d{{3}}"
    rf"|.*{_CLICKS}",
    Record.PLACE: rf"(?:geo|gps|ip)?{_PLACE}|.*(?:gps|geopoint|location)(?:{_PLACE}|altitude"
    r"|precision|accuracy)",
    Record.SEED: r"(?:random)?seed|semilla|semente|seme|graine|tetedeserie|startwert",
    Record.WEIGHT: r"(?:final|samp|sample|case|person|design|rim)?(?:weights?|wg?t|wght)\d*"
    r"|gewicht|poids|peso|ponderation|ponderacion|ponderacao|weging",
    Record.RESPONDENT: r"(?:respondent|resp|befragter|repondant|encuestado|respondente"
    r"|rispondente)(?:id|no|nr|number)?",
    Record.OTHER: r"(?:response)?status|responsetype|language|sprache|langue|idioma|lingua|taal"
    r"|mode|missing|ref|browser|device(?:type)?|useragent|.*(?:operatingsystem|resolution)"
    r"|(?:antwort|reactie)type?|typedereponse|tipode(?:respuesta|resposta)|tipodirisposta"
    r"|.*displayorder.*|(?:fl|q)\d+do.*|mailsent|distributionchannel|verteilungskanal"
    r"|canalde(?:distribution|distribucion|distribuicao)",
}

_PATTERNS = [
    (record, re.compile(pattern), use)
    for use, names in zip(Use, (_OF_TOOLS, _MOSTLY_OF_TOOLS, _COMMON), strict=True)
    for record, pattern in names.items()
]


@remembered_by_shape
def record_named(name: str) -> tuple[Record, Use] | None:
    """What a survey tool would record under this name."""
    letters = words_of(name).replace(" ", "")
    found = ((record, use) for record, pattern, use in _PATTERNS if pattern.fullmatch(letters))
    return next(found, None)
