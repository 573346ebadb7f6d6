"""Stata, SPSS and SAS store dates and durations as numbers. A display format tells which."""

import re

_SAS_DATES = """
    (?:[BEI]|IS|ND)8601[A-Z]{2} DATE DATEAMPM DATETIME DAY DOWNAME DT(?:DATE|MONYY|WKDATX|YEAR|YYQC)
    (?:DDMMYY|MMDDYY|YYMMDD|MMYY|YYMM|YYQR?)[BCDNPS]? [A-Z]{3}DF(?:DD|DE|DN|DT|DWN|MN|MY|WDX|WKX)
    HDATE HEBDATE HHMM JULDAY JULIAN MDYAMPM MINGUO MONNAME MONTH MONYY NENGO NLDAT[EM][A-Z]*
    NLTIM[A-Z]* PDJUL[GI] QTRR? TIME TIMEAMPM TOD WEEK(?:DATE|DATX|DAY|[UVW]) WORDDAT[EX] YEAR YYMON
    YYWEEK[UVW]
"""
# Stata's format for a year goes with the year's own number, which stays a number.
_DATES = {
    "stata": r"%-?(?:t[cCdwmqhb]|d).*",
    "spss": r"(?:[AEJS]?DATE|DATETIME|YMDHMS|[MD]?TIME|QYR|MOYR|WKYR)[0-9.]*",
    "sas": rf"(?i:{'|'.join(_SAS_DATES.split())})[0-9.]*",
}
_OLD_SAS_DATES = r".*DATE.*|.*8601.*|.*YY.*|TIME.*|TOD.*|HHMM.*|JULIAN.*|DTMON.*"
_DAY_SECONDS = 86_400


def is_date(program: str, display: str, old_edition: bool) -> bool:
    """Times of day and durations count too."""
    pattern = _OLD_SAS_DATES if old_edition and program == "sas" else _DATES[program]
    return re.fullmatch(pattern, display) is not None


def counts_seconds(display: str) -> bool:
    return re.fullmatch(r"(?i:[DM]?TIME|HHMM)[0-9.]*", display) is not None


def is_duration(display: str, lowest: float, highest: float) -> bool:
    """Of a column that counts seconds. Hours and minutes within one day are a time of day."""
    return display.startswith(("DTIME", "MTIME")) or lowest < 0 or highest > _DAY_SECONDS
