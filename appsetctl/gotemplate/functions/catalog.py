"""Every function's name, and the module that holds it. A module is loaded when a template calls for it."""

_FAMILIES = {
    "logic": "not eq ne lt le gt ge len index call default empty coalesce all any ternary fail",
    "printing": "print printf println html js urlquery quote squote cat toString toStrings join sortAlpha",
    "reflection": "typeOf typeIs typeIsLike kindOf kindIs deepEqual deepCopy mustDeepCopy",
    "strings": """hello upper lower trim trimAll trimall trimPrefix trimSuffix contains hasPrefix hasSuffix
        trunc substr repeat replace indent nindent plural split splitn splitList normalize slugify""",
    "words": "title untitle swapcase initials nospace abbrev abbrevboth wrap wrapWith",
    "identifiers": "camelcase snakecase kebabcase",
    "integers": """int int64 atoi toDecimal add add1 sub mul div mod max biggest min until untilStep seq""",
    "floats": "float64 addf add1f subf mulf divf maxf minf ceil floor round",
    "lists": """list tuple append push mustAppend mustPush prepend mustPrepend first mustFirst last mustLast
        rest mustRest initial mustInitial reverse mustReverse uniq mustUniq without mustWithout has mustHas
        compact mustCompact slice mustSlice concat chunk mustChunk""",
    "dicts": """dict get set unset hasKey pluck pick omit dig keys values
        merge mustMerge mergeOverwrite mustMergeOverwrite""",
    "documents": """toJson mustToJson toPrettyJson mustToPrettyJson toRawJson mustToRawJson
        fromJson mustFromJson toYaml fromYaml fromYamlArray""",
    "encodings": "b64enc b64dec b32enc b32dec",
    "paths": "base dir clean ext isAbs osBase osDir osClean osExt osIsAbs",
    "urls": "urlParse urlJoin",
    "patterns": """regexMatch mustRegexMatch regexFind mustRegexFind regexFindAll mustRegexFindAll regexSplit
        mustRegexSplit regexReplaceAll mustRegexReplaceAll regexReplaceAllLiteral mustRegexReplaceAllLiteral
        regexQuoteMeta""",
    "versions": "semver semverCompare",
    "dates": """now ago date dateInZone date_in_zone htmlDate htmlDateInZone toDate mustToDate unixEpoch
        dateModify date_modify mustDateModify must_date_modify duration durationRound""",
    "chance": "randAlpha randAlphaNum randAscii randNumeric randBytes randInt shuffle uuidv4",
    "crypto": """sha1sum sha256sum sha512sum adler32sum derivePassword bcrypt htpasswd encryptAES decryptAES
        genPrivateKey buildCustomCert genCA genCAWithKey genSelfSignedCert genSelfSignedCertWithKey
        genSignedCert genSignedCertWithKey""",
}

SHORT_CIRCUITS = ("and", "or")  # They skip arguments, so they are compiled in place.
FAMILY_OF = {name: family for family, names in _FAMILIES.items() for name in names.split()}
FUNCTION_NAMES = frozenset({*SHORT_CIRCUITS, *FAMILY_OF})

# Their result differs at every reconcile, whatever the arguments.
UNSTABLE_FUNCTIONS = frozenset({"now", "ago", *_FAMILIES["chance"].split()})


def explain_unknown(name: str) -> str:
    message = f'function "{name}" not defined'
    if name == "tpl":
        return f"{message}: it is proposed for Argo CD, but is in no release"
    if name in ("env", "expandenv", "getHostByName"):
        return f"{message}: Argo CD takes it out of sprig"
    if name in ("include", "required", "lookup", "toToml"):
        return f"{message}: it is Helm's, and Argo CD lacks it"
    from difflib import get_close_matches

    similar = get_close_matches(name[:100], FAMILY_OF, n=1, cutoff=0.8)
    return f"{message}: did you mean {similar[0] if similar else '.' + name}?"
