"""A call of every function in splitscope's table, with holes for its arguments, and what can fill each kind of hole.

`values` fills them with constants of all sorts, and `everyday.py` with folder keys. A test holds that no function is missing.
"""

import re
from collections.abc import Callable
from random import Random

# For each kind of hole: plain values, which splitscope never refuses, and then odd ones. A bar stands between them.
HOLES = {
    "date": (
        "DATE '2024-02-29' | DATE '2026-01-31' | DATE '2025-12-29' | DATE '2026-03-08' | DATE '2026-11-01' "
        "| DATE '2027-01-01' | DATE '2021-01-03'",
        "'2026-03-31' | '2026-3-5 x' | DATE '0001-01-01' | DATE '9999-12-31' | DATE '1582-10-10' | DATE '1969-12-31' "
        "| DATE '2018-11-04' | 'today' | 'Yesterday' | 'epoch' | date(NULL)",
    ),
    "time": (
        "TIMESTAMP '2026-03-08 02:30:00' | TIMESTAMP '2026-11-01 01:30:00' | TIMESTAMP '2026-01-31 23:59:59.5' "
        "| TIMESTAMP '2024-02-29 12:00:07' | TIMESTAMP '2026-03-07 00:00:00' | TIMESTAMP '2026-10-31 13:05:09.123456'",
        "TIMESTAMP '2026-11-01 09:30:00Z' | TIMESTAMP '1969-12-31 23:59:58.75' | TIMESTAMP '9999-12-31 00:00:00' "
        "| TIMESTAMP '1880-05-06 07:08:09' | TIMESTAMP_NTZ '2026-03-08 02:30:00' | '2026-06-30 10:20:30' "
        "| DATE '2018-11-04' | TIMESTAMP 'tomorrow' | '10:30' | timestamp(NULL)",
    ),
    "text": (
        "'eu-west-1' | 'US East' | 'a,b,,c' | 'tymczak' | 'x_2026_07' | 'aaa' | 'ab'",
        "'' | ' pad  ' | 'Ünï-çødé' | '日本😀語' | '12' | '-7.5' | 'ß İ' | 'it\\'s a.b' | string(NULL)",
    ),
    "part": ("'-' | 'a' | ',' | 'st' | '_'", "'' | 'aa' | ' ' | 'ç' | '.' | 'ab' | string(NULL)"),
    "count": ("1 | 2 | 3 | 5 | 7 | 12", "0 | -1 | -2 | -13 | 31 | 60 | 400 | 3L | 2Y | '2' | 2.7 | int(NULL)"),
    "integer": (
        "4 | 17 | 20260131 | 100 | 255",
        "0 | -1 | -17 | 2147483647 | -2147483648 | 9223372036854775807 | 127Y | -128Y | 300S | 5L | '12' | int(NULL)",
    ),
    "number": (
        "3 | 2.5 | 0.125 | 15 | 1.5D | 250L",
        "0 | -7 | -2.5 | 2.675D | -0.4D | 0.1F | 3.5F | 1E10 | 12345.678 | 0.00 | 2147483647 | -128Y | '1.5' | '4' "
        "| double('NaN') | double('-Infinity') | 9223372036854775807 | CAST(7 AS DECIMAL(5,2)) | double(NULL)",
    ),
    "truth": (
        "true | false | (1 < 2) | ('a' = 'b')",
        "boolean(NULL) | NULL | 1 = NULL | 'a' LIKE '_' | 2 IN (1, 3)",
    ),
    "zone": (
        "'UTC' | 'PST' | 'Asia/Kolkata' | '+05:45' | 'Europe/Oslo' | 'EST'",
        "'America/Sao_Paulo' | 'GMT-3' | 'Australia/Lord_Howe' | 'pst' | 'Mars' | ''",
    ),
    "level": (
        "'year' | 'MM' | 'week' | 'QUARTER' | 'mon' | 'yy'",
        "'YYYY' | 'day' | 'DD' | 'hour' | 'minute' | 'second' | 'millisecond' | 'microsecond' | 'm' | 'days'",
    ),
    "field": (
        "YEAR | quarter | MONTH | WEEK | DAY | DOW | DOY | HOUR | MINUTE | SECOND",
        "YEAROFWEEK | DAYOFWEEK_ISO | dow_iso | dayofweek | yrs | mons | d | secs | m | EPOCH | century",
    ),
    "unit": ("YEAR | QUARTER | MONTH | WEEK | DAY | HOUR | MINUTE | SECOND", "MILLISECOND | MICROSECOND | DAYOFYEAR"),
    "interval": (
        "INTERVAL 3 DAYS | INTERVAL '1' MONTH | INTERVAL 36 HOURS | INTERVAL 1 YEAR 2 MONTHS | INTERVAL 2 WEEKS "
        "| INTERVAL '1 day 2 hours' | INTERVAL '1 12:30' DAY TO MINUTE | INTERVAL '1-6' YEAR TO MONTH",
        "INTERVAL -1 DAY | INTERVAL 24 HOURS | INTERVAL '7 days' | INTERVAL 1.5 SECONDS | INTERVAL 1 MONTH 1 DAY "
        "| INTERVAL '-2 03:04:05.678' DAY TO SECOND | INTERVAL -'10:30' HOUR TO MINUTE | INTERVAL 1 WEEK 1 DAY "
        "| INTERVAL 90 MINUTES | INTERVAL 5 MILLISECONDS | INTERVAL '1 Year' | INTERVAL 1 DAY -1 HOUR "
        "| -INTERVAL 1 DAY | INTERVAL '1.5' DAY | INTERVAL '1 month 1 day' | INTERVAL 1 DAY 0 HOURS",
    ),
    "pattern": (
        "'yyyyMMdd' | 'yyyy-MM-dd' | 'dd/MM/yyyy' | 'yyyy-MM-dd HH:mm:ss' | 'yyyyMMddHH' | 'yyyy-MM' | 'd MMM yyyy'",
        "'yyMMdd' | 'y-M-d H:m:s' | 'yyyy-DDD' | 'yyyyD' | 'MMMM d, yyyy h:mm a' | 'yyyy-mm-dd' | 'yyyy-MM-DD' "
        "| 'yyyyMMddHHmmssSSS' | 'HH:mm:ss.SSSSSS' | \"yyyy-MM-dd'T'HH:mm:ssXXX\" | 'yyyy-MM-dd HH Z' | 'yyyyMd' "
        "| 'yyyy-MM-dd[ HH:mm]' | 'hh' | 'yyyy-MM-dd HHX' | 'YYYY-MM-dd' | 'yyyy-ww' | 'yyy' | 'MM-dd' | 'yyyyy' | ''",
    ),
    "format": (
        "'E' | 'EEEE' | 'Q' | 'yyyy/QQQ' | 'LLL' | 'k K h a' | 'D'",
        "'QQQQ qq' | 'G GGGG' | 'S SSS SSSSSSSSS' | 'X XX XXX x xx xxx' | 'Z ZZZZ ZZZZZ O OOOO' | 'z' | 'VV' | 'F' "
        "| 'u' | 'EEEEE' | 'ddd' | 'aa' | 'yyyy-MM-ddTHH' | \"'at' h 'o''clock'\" | 'DD DDD' | '%Y-%m' | 'yyyy#' | 'LLLL'",
    ),
    "written": (
        "'2026-01-31' | '2024-02-29'",
        "'20260131' | '2026-1-5' | '2026-02-30' | '20260230' | '2026-01-31 10:20:30' | '2026013110' | '31/01/2026' "
        "| '5 jan 2026' | '5 January 2026' | 'unknown' | '' | '202601' | '2026-13' | '2026-01-31 24:00:00' | '260131' "
        "| '2026-01-31T10:20:30Z' | '0000-01-01' | '2026-01-31 ' | 20260131 | '1/2/26' | '2026-366'",
    ),
    "regex": (
        r"'^([a-z]+)' | '(\\d+)$' | '([-_,])' | '(?i)(us|EU)' | '(a)|(b)' | '(\\w)\\W'",
        r"'' | 'a*' | '(.)\\1' | '(?<=-)[^-]+' | '\\b' | '\\s+' | '[\\d.-]+' | '\\Q.\\E' | '\\p{Upper}' | '*a' | '(a' "
        r"| '[a-c&&b]' | 'a{2}' | 'a+?' | 'a++a' | '[^\\w]' | '(?<x>e)' | '.' | '^' | '$' | '[]a]' | 'a{' | '\\p{L}+' "
        r"| '\\-' | '(?!a).' | '[z-a]' | '\\<' | '\\h' | '(a*)*' | '(|a)+'",
    ),
    "replacement": ("'' | '#' | '<$1>'", r"'$0$0' | '\\$' | '$' | '$12' | '$3' | '\\1'"),
    "type": (
        "STRING",
        "INT | BIGINT | TINYINT | DOUBLE | FLOAT | BOOLEAN | DATE | TIMESTAMP | TIMESTAMP_NTZ | DECIMAL(6,2)",
    ),
}
VALUE_KINDS = ("date", "time", "text", "count", "integer", "number", "truth")
# The last digit of these differs between Javas and processors, so they are compared as floats.
INEXACT = (
    "cbrt exp expm1 ln log log10 log2 log1p sin cos tan cot sec csc asin acos atan sinh cosh tanh asinh acosh atanh"
)


def _each(names: str, arguments: str) -> list[str]:
    return [f"{name}({arguments})" for name in names.split()]


CALLS = [
    *[f"datediff({now}, @date)" for now in _each("current_date curdate current_timestamp now localtimestamp", "")],
    "datediff(from_unixtime(unix_timestamp()), @date)",
    *_each("year quarter month day dayofmonth dayofyear dayofweek weekday weekofyear", "@date"),
    *_each("dayname monthname last_day unix_date to_date try_to_date", "@date"),
    *_each("hour minute second unix_seconds unix_millis unix_micros unix_timestamp to_unix_timestamp", "@time"),
    *_each("to_timestamp to_timestamp_ltz to_timestamp_ntz try_to_timestamp", "@time"),
    "extract(@field FROM @time)",
    *_each("date_part datepart", "'@field', @date"),
    "extract(DAY FROM @date - @date)",
    *_each("date_add dateadd date_sub add_months", "@date, @count"),
    *_each("datediff date_diff months_between", "@date, @date"),
    "months_between(@time, @time, @truth)",
    "timestampadd(@unit, @count, @time)",
    "timestampdiff(@unit, @time, @time)",
    *[f"next_day(@date, '{day}')" for day in ("Mo", "sunday", "THU")],
    "trunc(@date, @level)",
    "date_trunc(@level, @time)",
    "make_date(2024, @count, @count + 19)",
    *_each("make_timestamp make_timestamp_ltz make_timestamp_ntz", "2026, 3, 8, @count, @count, @count"),
    *_each("try_make_timestamp try_make_timestamp_ltz try_make_timestamp_ntz", "2026, @count, 31, 1, 2, @number"),
    "make_timestamp(2026, 11, 1, @count, 30, 60, @zone)",
    "date_from_unix_date(@count)",
    *_each("timestamp_seconds timestamp_millis timestamp_micros from_unixtime", "@integer"),
    "timestamp_seconds(@number)",
    *_each("from_utc_timestamp to_utc_timestamp", "@time, @zone"),
    "convert_timezone(@zone, @time)",
    "convert_timezone(@zone, @zone, @time)",
    *_each("date_format to_char to_varchar", "@time, @pattern"),
    "date_format(@time, @format)",
    "date_format(@date, @format)",
    "from_unixtime(@integer, @pattern)",
    *_each("to_date try_to_date to_timestamp to_timestamp_ntz unix_timestamp", "date_format(@time, @pattern), @same"),
    *_each("try_to_timestamp try_to_date", "@written, @pattern"),
    *_each("to_date to_timestamp_ltz to_unix_timestamp", "@written, 'yyyy-MM-dd'"),
    *_each("to_date try_to_date to_timestamp to_timestamp_ntz try_to_timestamp unix_timestamp", "@integer, 'yyyyMMdd'"),
    *[f"@{kind} {sign} @interval" for kind in ("date", "time") for sign in "+-"],
    "@interval + @time",
    "@date + @count",
    "@count + @date",
    "@date - @count",
    "int(@date - @date)",
    "@date - @date < INTERVAL 400 DAYS",
    "@time + (@time - @time)",
    "@date - @interval * @count",
    "@time + (INTERVAL 1 DAY - INTERVAL 1 HOUR * @count)",
    "@date + make_ym_interval(@count, @count)",
    "@time - make_dt_interval(@count, @count, 0, @number)",
    *[f"@date - {call}" for call in _each("make_interval try_make_interval", "0, @count, @count, @count")],
    "@time + make_interval(@count, 1, 0, 1, @count, 1, @number)",
    *_each("upper ucase lower lcase initcap reverse soundex ascii trim ltrim rtrim btrim hex", "@text"),
    *_each("length len char_length character_length octet_length bit_length", "@text"),
    *_each("char chr", "@count + 64"),
    *_each("substring substr left right repeat lpad rpad", "@text, @count"),
    "substring(@text, @count, @count)",
    "substring(@text FROM @count FOR @count)",
    *_each("substring_index split_part", "@text, @part, @count"),
    *_each("lpad rpad", "@text, @count, @part"),
    "concat(@text, @count, @date)",
    "@text || @integer",
    "concat_ws(@part, @text, @count, @text)",
    "elt(@count % 2 + 1, @text, @text)",
    *[f"trim({side} @part FROM @text)" for side in ("BOTH", "LEADING", "TRAILING")],
    *_each("btrim replace instr contains startswith endswith levenshtein", "@text, @part"),
    "space(@count)",
    *_each("replace translate", "@text, @part, @part"),
    "overlay(@text, @part, @count)",
    "overlay(@text PLACING @part FROM @count FOR @count)",
    *_each("locate position", "@part, @text, @count"),
    "position(@part IN @text)",
    "find_in_set(@part, @text)",
    *_each("format_string printf", "'%03d-%s%%%-4s|%5d', @count, @text, @part, @integer"),
    "format_number(@number * 1000, @count % 4)",
    "@text RLIKE @regex",
    *_each("rlike regexp regexp_like regexp_extract regexp_count regexp_instr regexp_substr", "@text, @regex"),
    "regexp_extract(@text, @regex, @count % 2)",
    "array_join(regexp_extract_all(@text, @regex, 0), '/')",
    "regexp_replace(@text, @regex, @replacement)",
    "regexp_replace(@text, @regex, '#', @count)",
    "array_join(split(@text, @regex), '/')",
    "array_join(split(@text, @regex, @count), '/')",
    *[f"@number {operator} @number" for operator in "+-*/%"],
    *[f"@integer {operator} @integer" for operator in ("+", "-", "*", "/", "%", "DIV", "&", "|", "^")],
    *_each("mod pmod try_add try_subtract try_multiply try_divide try_mod greatest least", "@number, @number"),
    *_each("div pmod try_add try_multiply", "@integer, @integer"),
    *_each("try_add try_subtract", "@date, @count"),
    *_each("negative positive abs round bround floor ceil ceiling rint sign signum isnan sqrt", "@number"),
    *_each("abs bin hex - ~", "@integer"),
    *_each("shiftleft shiftright shiftrightunsigned", "@integer, @count"),
    *[call for scale in (-1, 2) for call in _each("round bround", f"@number, {scale}")],
    *[call for scale in (-1, 1) for call in _each("floor ceil", f"@integer * 0.25, {scale}")],
    "factorial(@count)",
    "hash(@text, @integer, @date)",
    "hash(@time, @truth)",
    *_each("crc32 base64 mask", "@text"),
    "luhn_check(@integer + 1)",
    "@time - @interval / @count",
    "array_contains(sequence(1, 30, @count), @count)",
    "array_contains(sequence(DATE '2020-12-27', @date, INTERVAL 7 DAYS), @date)",
    "width_bucket(@number, @count, 20, @count)",
    "conv(@integer, 10, @count + 1)",
    "conv(@text, 16, 10)",
    "e() * pi() * @count",
    *_each("degrees radians", "@number"),
    *[f"float({call})" for call in _each("pow power", "@count, @count")],
    "bigint(pow(@count % 4, 5))",
    *[f"float({call})" for call in _each(INEXACT, "@number") + _each("pow hypot atan2 log", "@number, @number")],
    *[f"{name}(@{kind}, @{kind})" for kind in ("number", "date") for name in ("coalesce", "nvl", "ifnull", "nullif")],
    "CASE WHEN @truth THEN @number WHEN @count > 2 THEN @count END",
    "CASE @count WHEN 1 THEN @text WHEN 2 THEN 'two' ELSE @text END",
    "if(@count > 2, @date, @time)",
    "if(@count = 0, 0, 10 / @same)",
    "if(@count > 99, 1 / 0, 1)",
    "nvl2(@text, @count, @number)",
    "nanvl(double(@number), @number)",
    *_each("nullifzero zeroifnull", "@count - 1"),
    "decode(@count, 1, @text, 2, 'two')",
    "decode(@count, 1, 10, NULL, 20, @count)",
    "greatest(@text, @text, @text)",
    "least(@date, @time)",
    "equal_null(@count, @count)",
    *[f"@count {operator} @number" for operator in ("=", "<>", "<", "<=", ">", ">=", "<=>")],
    "(@count > 2 AND @truth) OR NOT @truth",
    "@count IN (@count, @count, 3)",
    "@text LIKE concat('%', @part, '%')",
    "@text IS NULL",
    "(@count, @text) IN ((@count, 'ab'), (3, @text))",
    "array_contains(array(@count, 2, @count), @count)",
    "array_contains(sequence(@date, DATE '2026-02-02'), @date)",
    "array_contains(split('ab,aaa', ','), @text)",
    "split(@text, '-')[0]",
    "split(@text, '-')[1]",
    "get(split(@text, '-'), @count - 1)",
    "element_at(array(@count, 5, 6), @count % 3 + 1)",
    "try_element_at(split(@text, ','), @count)",
    *_each("size cardinality array_size", "split(@text, '-')"),
    *_each("boolean tinyint smallint int bigint float double string decimal timestamp typeof", "@count"),
    *_each("date bigint double", "@time"),
    *[f"{cast}(@{kind} AS @type)" for cast in ("CAST", "try_cast") for kind in VALUE_KINDS],
    "try_cast(@written AS DATE)",
    "try_cast(@text AS INT)",
]


def plain(rng: Random, kind: str) -> str:
    return rng.choice(HOLES[kind][0].split(" | "))


def odd(rng: Random, kind: str) -> str:
    """Any value of the kind, and now and then one of another type."""
    if kind in VALUE_KINDS and rng.random() < 0.1:
        kind = rng.choice(VALUE_KINDS)
    value = rng.choice(" | ".join(HOLES[kind]).split(" | "))
    return f"({value})" if kind == "truth" or value.startswith("-") else value


def filled(call: str, choose: Callable[[str], str]) -> str:
    """`@same` repeats what filled the hole before it."""
    chosen = [""]

    def fill(hole: re.Match[str]) -> str:
        if hole[1] != "same":
            chosen.append(choose(hole[1]))
        return chosen[-1]

    return re.sub(r"@(\w+)", fill, call)
