package extract

import "strings"

const (
	timeUnits = "ms s sec secs second seconds millisecond milliseconds m min mins minute minutes h hr hrs hour hours " +
		"d day days week weeks month months year years"
	inBytes   = "in bytes"
	byteUnits = "byte bytes kb mb gb tb kib mib gib tib ki mi gi"
)

// A value is what a statement gives an attribute.
type value struct {
	unit string // set if it tells two attributes apart: a limit "in files" is not one in bytes
	rest phrase // what follows it
}

// readValue reads a value of a kind from the start of p. Assigned says that the
// verb ("set to") vouches for a plain word being one.
func readValue(kind valueKind, p phrase, assigned bool) (value, bool) {
	t := p.at(0)
	n := 0
	switch kind {
	case integer, duration, amount, ratio:
		return readQuantity(kind, p)
	case anyValue:
		if v, ok := readQuantity(duration, p); ok {
			return v, true
		}
		n = length(t.in("true false") || assigned && t.content())
	case version:
		n = length(isVersion(t))
	case address:
		n = length(t.content() && strings.ContainsAny(t.text, "./@#") && !strings.Contains(t.text, " ") || t.in("localhost"))
	case calendarDay:
		p, _ = p.after("on")
		n = readMoment(p).length
	case clockTime:
		n = clockLength(p)
	case personName:
		if n = properLength(p); !isPersonName(p[:n]) && !p.starts("team") {
			n = 0
		}
	case toolName:
		if assigned || t.is(product) || innerCapital(t.text) || ecosystem(t, nil) != nil {
			n = properLength(p)
		}
	case engineName:
		n = length(t.in(engines))
	case settingName:
		n = length(t.identifier() && !t.is(number) || t.in(settingWords) || t.content() && assigned ||
			properLength(p) > 0 && !strings.HasSuffix(t.low, "ed"))
	}
	if (kind == toolName || kind == engineName) && n > 0 && isVersion(p.at(n)) {
		n++
	}
	return value{rest: p[n:]}, n > 0
}

func length(oneToken bool) int {
	if oneToken {
		return 1
	}
	return 0
}

// properLength measures a proper name: "pnpm", "GitHub Actions", "@alice".
func properLength(p phrase) int {
	return p.find(func(t token) bool {
		return !t.content() || !t.capital() && !t.is(product) && t.text[0] != '@' || t.is(descriptive)
	})
}

func readQuantity(kind valueKind, p phrase) (value, bool) {
	digits, unit := CutNumber(strings.TrimPrefix(p.at(0).low, "$"))
	if p.starts(numerals) {
		digits, unit = p[0].low, ""
	}
	if digits == "" || kind == integer && strings.Contains(digits, ",") {
		return value{}, false
	}
	v := value{rest: p[1:]}
	if next := v.rest.at(0); unit == "" && (next.content() && !next.identifier() || next.in("%")) {
		unit, v.rest = next.low, v.rest[1:]
	}
	unit = strings.TrimPrefix(unit, "-")
	switch {
	case unit == "":
	case oneOf(unit, timeUnits):
		if kind != duration {
			v.unit = "duration"
		}
	case oneOf(unit, byteUnits):
		v.unit = inBytes
	case oneOf(unit, "% percent"):
		if kind != ratio {
			v.unit = "in percent"
		}
	case kind == amount && oneOf(unit, "requests req") && v.rest.starts("per"):
	case (singular(unit) != unit || oneOf(unit, "rps qps rpm")) && !strings.ContainsAny(unit, "0123456789"):
		v.unit = "in " + unit
	default:
		return value{}, false
	}
	return v, true
}

// CutNumber parts "1.5s" into "1.5" and "s".
func CutNumber(s string) (digits, suffix string) {
	if s == "" || !isDigit(s[0]) {
		return "", s
	}
	suffix = strings.TrimLeft(s, "0123456789.,")
	return s[:len(s)-len(suffix)], suffix
}

func isVersion(t token) bool {
	digits, suffix := CutNumber(strings.TrimPrefix(t.low, "v"))
	return digits != "" && !strings.Contains(digits, ",") &&
		(suffix == "" || suffix == "x" || strings.HasPrefix(suffix, "-rc") || strings.HasPrefix(suffix, "-beta"))
}

// clockLength measures "9:30", "9am" or "9 am".
func clockLength(p phrase) int {
	digits, suffix := CutNumber(p.at(0).low)
	minutes, half := CutNumber(strings.TrimPrefix(suffix, ":"))
	switch {
	case digits == "" || half != "" && !oneOf(half, "am pm"):
		return 0
	case p.at(1).in("am pm"):
		return 2
	}
	return length(minutes != "" || half != "")
}
