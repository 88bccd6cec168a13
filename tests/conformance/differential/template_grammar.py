"""The grammar of random templates. `«name»` stands for anything that the name can grow into."""


def _each(text):
    """Productions, set apart by a line break or two spaces."""
    return [part.strip() for line in text.splitlines() for part in line.split("  ") if part.strip()]


# Calls, by the type of their result. `f/g` is either function.
CALLS = {
    "string": _each("""
        upper/lower/title/untitle/swapcase/trim/nospace/initials/normalize/regexQuoteMeta «string»
        camelcase/snakecase/kebabcase «identifier»  title/untitle/swapcase/initials «identifier»
        b64enc/b32enc/sha1sum/sha256sum/sha512sum/adler32sum «string»  b64dec «base64»  b32dec «base32»
        base/dir/clean/ext/osBase/osDir/osClean/osExt «path»  hello
        trimAll/trimall/trimPrefix/trimSuffix «short» «string»  replace «short» «short» «string»
        trunc/abbrev/wrap/repeat/indent/nindent «int» «string»  substr/abbrevboth «int» «int» «string»
        wrapWith «int» «short» «string»  plural «short» «short» «int»  seq «int»«ints»
        slugify «string»  slugify «int» «identifier»  slugify «int» «bool» «string»
        print/println/cat/quote/squote/html/js/urlquery «any»«anys»  toString/typeOf/kindOf «any»
        printf "«verb»" «any»  printf "«verb»" «number»  printf "«verb»" «string»  printf "«format»"«anys»
        toJson/mustToJson/toPrettyJson/mustToPrettyJson/toRawJson/mustToRawJson «any»  join «short» «list»
        toYaml «any»  toYaml «document»  toYaml «document»  toYaml «scalar»
        regexFind/mustRegexFind «regexp» «subject»  urlJoin (urlParse «url»)  typeOf («clock»)
        regexReplaceAll/mustRegexReplaceAll «regexp» «subject» "«replacement»"
        regexReplaceAllLiteral/mustRegexReplaceAllLiteral «regexp» «subject» "«replacement»"
        urlJoin (dict «urlKey» «short» «urlKey» «url» «urlKey» «path»)
        date "«layout»" «instant»  dateInZone/date_in_zone "«layout»" «instant» «zone»
        «time».Format "«layout»"
        htmlDate «instant»  htmlDateInZone «instant» «zone»  unixEpoch «time»
        duration «number»  durationRound «span»  durationRound (mul «literal» 1000000000)
        derivePassword «int» «passwordKind» «short» «short» «string»  fail «string»
        «version».«versionText»  get .labels «key»  ternary «string» «string» «bool»
    """),
    "int": _each("""
        len «string»  len «list»  len «map»  int/atoi «numeral»  int «number»  «time».«timePart»
        (semver «tag»).Compare (semver «tag»)  len («chance»)
    """),
    "number": _each("""
        add/mul/max/min/biggest «number» «number»«numbers»  sub/div/mod «number» «number»
        add1/add1f/int/int64/float64/toDecimal/floor/ceil «number»  int64/float64/toDecimal «numeral»
        addf/subf/mulf/divf/maxf/minf «number» «number»«numbers»  round «number» «int»
        round «number» «int» 0.3
        «version».«versionPart»  «time».«timeValue»  index «string» «int»  («time».Sub «time»).«spanValue»
    """),
    "bool": _each("""
        eq/ne/lt/le/gt/ge «string» «string»  eq/ne/lt/le/gt/ge «number» «number»  eq/ne/lt/ge «int» «int»
        eq «any» «any»«anys»  not/empty «any»  all/any «any»«anys»  deepEqual «any» «any»
        contains/hasPrefix/hasSuffix «short» «string»  has/mustHas «any» «list»  hasKey «map» «key»
        isAbs/osIsAbs «path»  typeIs/typeIsLike/kindIs «typeName» «any»
        regexMatch/mustRegexMatch «regexp» «subject»  semverCompare "«range»" «tag»
        semverCompare "«range»" «tag»
        «version».«versionTest» «version»  «time».«timeTest» «time»
    """),
    "list": _each("""
        list/tuple «any»«anys»  append/push/mustAppend/mustPush/prepend/mustPrepend «list» «any»
        rest/mustRest/initial/mustInitial/reverse/mustReverse/sortAlpha/toStrings «list»
        uniq/mustUniq/compact/mustCompact «list»  without/mustWithout «list» «any»«anys»  concat «list» «list»
        slice/mustSlice «list»«ints»  chunk/mustChunk «int» «list»  until «int»  untilStep «int» «int» «int»
        splitList «short» «string»  keys/values «map» | sortAlpha  pluck «key» «map» «map»
        regexFindAll/mustRegexFindAll/regexSplit/mustRegexSplit «regexp» «subject» «int»
        fromYamlArray (toYaml «list»)
    """),
    "map": _each("""
        dict «key» «any» «key» «any»  dict «any»«anys»  dict «key» «map»  set «map» «key» «any»
        unset/pick/omit «map» «key»  merge/mustMerge/mergeOverwrite/mustMergeOverwrite «map» «map»
        merge/mergeOverwrite «layer» «layer» «layer»  fromYaml (toYaml «document»)  fromYaml "a: «yamlish»"
        urlParse «url»  deepCopy «map»
    """),
    "any": _each("""
        and/or/coalesce/default «any» «any»«anys»  ternary «any» «any» «bool»  deepCopy/mustDeepCopy «any»
        first/mustFirst/last/mustLast «list»  index «list» «int»  index/get «map» «key»
        index «map» «key» «key»
        dig «key» «any» «map»  dig «key» «key» «any» «map»  split «short» «string»
        splitn «short» «int» «string»
        fromJson/mustFromJson `«jsonish»`  fromJson (toJson «any»)  «map».«field»  «map».«field».«field»
        call «any»«anys»
    """),
    "time": _each("""
        toDate/mustToDate «dated»  toDate "«layout»" (date "«layout»" «instant»)  «time».UTC  «time».Local
        dateModify/date_modify/mustDateModify/must_date_modify «span» «time»  «time».AddDate «int» «int» «int»
        «time».«timeShift» «nanoseconds»
    """),
    "version": _each("""
        semver «tag»  «version».«versionStep»  «version».SetPrerelease «short»  «version».SetMetadata «short»
    """),
}

RULES = {
    "template": [
        *["{{ «call» }}"] * 12,
        *["{{ «any» | toJson }}", "«statement»", "«statement»«body»", "{{ $v := «any» }}«body»{{ $v }}"] * 2,
        "{{ $m := «layer» }}{{ $n := «layer» }}{{ $_ := merge $m $n «layer» }}{{ toJson (list $m $n) }}",
        "{{ $_ := «any» }}{{ .helm }}{{ .tags }}",
        '{{ $a := splitList "" «string» }}{{ $b := slice $a«ints» }}{{ sortAlpha «ab» }}{{ $a }}{{ $b }}',
        *["{{ $r := «oddCall» }}{{ typeOf $r }} {{ toJson $r }} {{ $r }}"] * 6,
        '{{ define "t" }}«body»{{ end }}«body»{{ template "t" «any» }}',
    ],
    "statement": [
        *(
            "{{ . }}",
            "«gap»x«gap»",
            "«open»«call»«close»",
            "«open»«any»«close»",
            "{{«literal»}}",
            "{{ .«field» }}",
        ),
        *(
            "«open»/* a\nnote */«close»",
            "{{- /* note */ -}}",
            "{{ $v := «any» }}",
            "{{ $v := 0 }}{{ $v = «any» }}",
        ),
        "«open»if «any»«close»«body»«open»end«close»",
        "{{ if «bool» }}«body»{{ else if «any» }}«body»{{ else }}«body»{{ end }}",
        "{{ with «any» }}«body»{{ else with $w := «any» }}{{ $w }}«body»{{ else }}«body»{{ end }}",
        "«open»range «iterable»«close»«body»«jump»«body»«open»else«close»«body»{{ end }}",
        "{{ range $k, $v := «iterable» }}{{ $k }}«jump»={{ $v }}«body»{{ end }}",
        "{{ $k := 0 }}{{ $v := 0 }}{{ range $k, $v = «iterable» }}«jump»{{ end }}{{ $k }}{{ $v }}",
        "{{ range $v := «iterable» }}{{ range «iterable» }}{{ $v }}{{ else }}«jump»{{ end }};{{ end }}",
        '{{ block "«field»" «any» }}«body»{{ end }}',
    ],
    # Only what is steady about these is printed: the length, or the type.
    "chance": _each("""
        randAlpha «int»  randAlphaNum «int»  randAscii «int»  randNumeric «int»  randBytes «int»
        shuffle «string»  uuidv4
    """),
    "clock": _each("now  ago «any»  randInt «int» «int»"),
    "passwordKind": _each('"maximum"  "long"  "medium"  "short"  "basic"  "pin"  "other"'),
    "jump": [
        "",
        "{{ if «any» }}{{ break }}{{ end }}",
        "{{ with . }}{{ continue }}{{ end }}",
        "{{ $v := 1 }}",
    ],
    "ab": ["$a", "$b"],
    "open": ["{{ ", "{{", "{{- ", "{{-\n"],
    "close": [" }}", "}}", " -}}", "\t-}}"],
    "gap": ["", " ", " \n\t"],
    "iterable": _each("$.tags  «list»  «list»  «map»  «int»  $.mixed  $.services  $.nothing"),
    "any": _each("""
        $.env  «string»  «string»  «int»  «number»  «bool»  «list»  «map»  «time»  «version»
        $.nothing  $.absent  nil  «literal»  .  $.helm.resources
    """),
    "string": _each(
        '$.name  $.text  $.image  $.blank  «short»  «identifier»  "«prose»"  "«prose»"  `a\\n"b"`'
    ),
    "short": _each(r'"a"  ""  " "  "-"  "/"  ":"  "i"  "api"  "é"  "\xc3"  "\n"  "01"  "rc.1"  "B"  $.env'),
    "int": _each("1  0  2  3  4  5  7  8  12  -1  -2  -7  20"),
    "number": _each(
        "$.port  $.ratio  $.big  $.zero  «int»  «literal»  «literal»  «numeral»  «digit».«digits»5"
    ),
    "literal": _each(r"""
        1  0x1F  -0x1e  0o17  017  0b101  1_000  +3  -0  1.0  .5  5.  1e3  1e6  1e21  1e-5  2.5e-7  0.1  -0.0
        255
        123456.789  999999.5  0x1p-2  'a'  '\n'  '\xff'  '世'  2i  1+2i  0i  9223372036854775807  1e308
        5e-324
        -9223372036854775808  9223372036854775808  4294967296  86400  1700000000  08  1__0  0x  1e
    """),
    "numeral": _each("""
        "1"  "«numeric»"  "«numeric»"  "«digit»«digits»"  "NaN"  "-inf"  "3.00"  "1e400"
        "99999999999999999999"
    """),
    "digit": list("0123456789"),
    "bool": _each("true  false  $.enabled  $.disabled"),
    "list": _each('$.tags  $.mixed  $.none  $.services  $.helm.hosts  (splitList "/" $.image)'),
    "map": _each("$.labels  $.helm  $.helm.extra  $.helm.image  $.absent  (dict)  «layer»"),
    "layer": _each(
        '(dict "a" «leaf» "b" «leaf»)  (dict "a" (dict "a" «leaf» "c" «leaf»))  (dict "b" «leaf»)'
    ),
    "leaf": _each(
        '1  0  ""  "s"  false  nil  (list)  (list 1)  (dict)  (rest (list))  (split "," "x")  «layer»'
    ),
    "key": _each('"a"  "b"  "team"  "image"  "tag"  "resources"  "replicas"  "absent"  "_0"  «short»'),
    "field": _each("a  name  team  image  tag  resources  absent  host  path  k"),
    "typeName": _each('"string"  "float64"  "int"  "int64"  "map"  "slice"  "invalid"  "semver.Version"'),
    "identifier": ['"«identifierText»"'],
    "path": ['"«pathText»"'],
    "url": _each('"«urlText»"  "https://«urlText»"  "ssh://git@host«urlText»"  "//[::1«urlText»"  $.image'),
    "urlKey": _each('"scheme"  "host"  "path"  "query"  "opaque"  "fragment"  "userinfo"'),
    "base64": _each('"«base64Text»"  (b64enc «string»)'),
    "base32": _each('"«base32Text»"  (b32enc «string»)'),
    "document": _each("""
        (dict «scalar» «scalar»)  (dict "k" «document» «scalar» «document»)  (list «scalar» «document»)
        (dict "a" (list «document» (list «any»)))  (dict "«sortKey»" 1 "«sortKey»" 2)
    """),
    "scalar": _each('"«yamlish»"  "«yamlish»"  "«numeric»"  "«prose»"  (repeat 9 "«yamlish» w")  «string»'),
    "verb": ["%«flags»«width»«letter»"],
    "width": ["", "", "", "3", "8", "14", ".0", ".2", "9.3", ".", ".17"],
    "letter": list("vvvssddffqqxXeEgGtTboOcUFwz%"),
    "subject": _each('"«subjectText»"  "«subjectText»"  «string»'),
    "regexp": _each("`«pattern»`  `«term»«pattern»`  `«term»`  `«regexpNoise»`"),
    "term": _each("«atom»  «atom»  «atom»«repeat»  «atom»«repeat»"),
    "repeat": _each("*  +  ?  *?  +?  ??  {2}  {0,2}  {1,}  {1,2}?  {0}"),
    "atom": _each(r"""
        a  b  a  b  k  é  -  .  ^  $  \d  \w  \W  \s  \b  \B  \.  \z  \pL  \p{Lu}  \PL  \x41  \Qa.\E  (?i)
        (?m)
        (?s)  (?U)  [a-c]  [^a]  [^\w-]  [[:upper:]]  []a]  («pattern»)  («pattern»|«pattern»)
        (?P<n>«pattern»)
        (?:«pattern»|«pattern»)  (?i:«pattern»)
    """),
    "version": ["(semver «tag»)"],
    "tag": _each('"«part».«part».«part»«pre»"  "«part».«part».«part»"  "v«part».«part»«pre»"  "«part»"'),
    "part": list("0011223"),
    "pre": ["", "", "-0", "-rc.1", "-rc.10", "-rc", "-1", "-01", "+b1", "-a+b"],
    "range": [
        "«bound»",
        "«bound»",
        "«bound», «bound»",
        "«bound» «bound»",
        "«bound» || «bound»",
        "«loose» - «loose»",
    ],
    "bound": [
        f"{operator}«loose»" for operator in ("", "=", "!=", ">", "<", ">= ", "<=", "=>", "~", "~>", "^")
    ],
    "loose": _each("«wild».«wild».«wild»«pre»  «wild».«wild»«pre»  v«wild»«pre»  «part».«part».«part»"),
    "wild": list("0011223x*"),
    "versionText": _each("String  Original  Prerelease  Metadata"),
    "versionPart": _each("Major  Minor  Patch"),
    "versionStep": _each("IncMajor  IncMinor  IncPatch"),
    "versionTest": _each("Equal  LessThan  LessThanEqual  GreaterThan  GreaterThanEqual"),
    "time": ["(toDate «dated»)"],
    "instant": _each("1700000000  «time»  «time»  0  -1  951782400  1720000000  253402300800  -99999999999"),
    "dated": _each("""
        "2006-01-02" "202«digit»-0«digit»-«part»«digit»"
        "Jan _2 06 3:04PM MST" "feb «digit» «digit»8 12:30AM «tz»"
        "2006-01-02T15:04:05Z07:00" "2024-02-29T«part»3:59:07«fraction»«offset»"
        "2006 002" "2024 «part»6«digit»"
        "2006-1-2 15:4:5.000 -0700 MST" "1999-12-31 23:59:59«fraction» +0«digit»30 «tz»"
    """),
    "fraction": ["", ".5", ".120", ",123456789123"],
    "offset": _each("Z  +00:00  -07:00  +05:45  +24:00  +25:00  +0100"),
    "tz": _each("UTC  CET  CEST  GMT  GMT+3  GMT-11  +03  ABCD  Z"),
    "zone": _each('"UTC"  "Local"  ""  "Europe/Berlin"  "America/New_York"  "Asia/Kathmandu"  "Mars/Base"'),
    "span": _each(
        '"1h"  "«spanText»"  "-«digit»«digits»h"  "«digit».«digits»m«digit»s"  "«digit»«digits»ms"'
    ),
    "nanoseconds": _each("1000000000  0  -5  7  3600000000000  86400000000000"),
    "timePart": _each("Year  Day  Hour  Minute  Second  Nanosecond  YearDay"),
    "timeValue": _each("Month  Weekday  Unix  UnixMilli  UnixMicro  UnixNano  IsZero  Location  String"),
    "timeTest": _each("Before  After  Equal"),
    "timeShift": _each("Add  Truncate  Round"),
    "spanValue": _each("Hours  Minutes  Seconds  Milliseconds  Abs  String"),
}

# Values at the edges of each Go type, for calls that follow only a function's signature.
ODD_VALUES = {
    "string": _each(r"""
        ""  " "  "A b"  "\xff"  "a\xffb"  "\x00"  "--a--"  "0"  "-1"  "+1"  "1.0"  "1."  ".0"  "0x10"  "010"
        "1_0"  "1e3"  " 1"  "NaN"  "true"  "a,b"  "a/b/../c"  "1.2.3"  ">=1"  "-1.5s"  "2006-01-02"  "{}"
        "Europe/Berlin"  "null"  "a: 1"  "- a"  "a\r\nb"  "%s"  "("  ".*"  "$1"  "ǅ"  "ᾳ"  "ſ"  "ⓐ"  "Ⅷ"  "٣"
        "\u0085"  "\u200b"  "\ufffd"  "\U0001fae8"  "\U0010ffff"  "9223372036854775808"  «string»  «string»
    """),
    "int": _each("«int»  «int»  63  100  1e2  2.0  'a'  9223372036854775807  -9223372036854775808"),
    "float64": _each('0.5  -0.5  -0.0  1e19  -1e19  1e-320  $.ratio  (float64 "NaN")  (float64 "-Inf")'),
    "bool": ["«bool»"],
    "time.Time": _each('«time»  (toDate "x" "y")  (toDate "2006 -07" "2020 +00")'),
    "map[string]interface {}": _each("""
        «map»  «layer»  (fromYaml "")  (dict "a" «time»)  (dict "a" «version»)  (dict "a" (until 2))
    """),
    "list": _each("""
        «list»  (list nil)  (list 1 1.0 "1" (int64 1))  (until 0)  (rest (list))  (chunk 2 $.tags)  (keys)
        (regexFindAll "x" "" -1)  (toStrings nil)  (concat)  (pluck "a")  «version».MarshalText
    """),
    "other": _each("""
        nil  $.nothing  $.absent  2i  (int64 5)  (index "a" 0)  (split "," "a,b")  «version»  «version».Major
        «version».IncPatch  «time».Month  «time».Location  («time».Sub «time»)
    """),
}

# Up to so many of the pieces, joined.
PIECES = {
    "body": (2, ["«statement»", "«gap»", "{{ . }}", "t"]),
    "anys": (2, [" «any»"]),
    "ints": (2, [" «int»"]),
    "numbers": (1, [" «number»"]),
    "digits": (4, ["«digit»"]),
    "numeric": (5, [*"0011789.._-+exb: ", "0x", "0o"]),
    "prose": (
        12,
        [*"aB1_-.,'<&=é世ßİǆ😀", *[" ", "word ", "Two"] * 3, *_each(r"\n  \t  \"  \\  \xff  \u00a0")],
    ),
    "identifierText": (8, [*"aAbB12_- .é世+É", "HTTP", "Server", "id", "2xx", r"\xff"]),
    "pathText": (6, [*"///..a", "..", "b.c", ".tar.gz", " "]),
    "urlText": (7, [*"///::@?#&=+ .[]*é", "host", "host", ":80", "%20", "%2F", "%C3%A9", "%25", "%z", "A:"]),
    "base64Text": (7, [*"QQg/+==!", "aGk=", "YWJj", "YQ", r"\n"]),
    "base32Text": (7, [*"AM7==1", "MFRGG", "===", "ME======", "MFRGGZDF", r"\n"]),
    "sortKey": (4, list("aB_-0019é")),
    "yamlish": (
        4,
        [
            *"ab1 -?:#,[]{}&*!|>'%@`~=é😀",
            *[" ", r"\n", "some words "] * 4,
            *_each(
                r"yes  null  1e3  ---  <<  2024-01-02  12:30  .inf  \"  \\  \t  \r  \u0085  \u2028  \ufeff"
            ),
        ],
    ),
    "jsonish": (
        4,
        [*"[]{},1- ", '{"a":1}', '"é\\u00e9"', '"\\ud800"', "[1.50,null]", "1e999", "true", "NaN"],
    ),
    "flags": (2, list("+-# 0")),
    "format": (
        4,
        ["«verb»", "«verb»", "%v", "%s", "x", "%", "%*d", "%.*f", "%[2]v", "%[1]", "[3]", "%[x", "2", "d"],
    ),
    "pattern": (3, ["«term»"]),
    "regexpNoise": (
        6,
        [*"ab()[]{}|*+?^\\-,:1PpiE<>", "(?", "[:", "{1", "{1001}", "\\1", "\\0", "(?=", "[:word:]"],
    ),
    "subjectText": (8, [*"aaabbAk1 -._éÉ", r"\n", r"\u212a", r"\xff"]),
    "replacement": (3, [*"x$<", "$0", "$1", "${1}", "$2", "$n", "${n}", "$$", "${", "$01"]),
    "layout": (
        5,
        [
            *" -:/T_x,.",
            *_each("2006  06  01  1  Jan  January  02  2  _2  __2  002  Mon  Monday"),
            *_each("15  03  3  04  4  05  5  PM  pm"),
            *["MST", "Z07:00", "Z0700", "-07", "-07:00:00", ".000", ".999", ",9"],
        ],
    ),
    "spanText": (5, [*"015.-+ hmsd", "ms", "µs", "ns", "90", "9999999"]),
}
