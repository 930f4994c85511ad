package experience

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/engram9/engram9/acm/execution"
)

func checkObject(key string, o execution.Object) error {
	if len(o) > 0 && o[0] != '{' {
		return invalid("%s must be a JSON object", key)
	}
	return nil
}

// decoded returns o decoded, with its numbers exact.
func decoded(o execution.Object) (v any) {
	d := json.NewDecoder(bytes.NewReader(o))
	d.UseNumber()
	_ = d.Decode(&v) // only an empty o fails, and that is nil
	return v
}

func members(o execution.Object) map[string]any {
	m, _ := decoded(o).(map[string]any)
	return m
}

// within reports whether context has every key and value of o, and if not, the first that it lacks.
func within(o, context execution.Object) (lacking string, ok bool) {
	return covers(members(context), members(o))
}

func covers(have, want map[string]any) (lacking string, ok bool) {
	values := make(map[string][]any, len(have))
	for key, value := range have {
		values[folded(key)] = append(values[folded(key)], value)
	}
	for _, key := range slices.Sorted(maps.Keys(want)) {
		if !slices.ContainsFunc(values[folded(key)], func(value any) bool { return same(want[key], value) }) {
			return key, false
		}
	}
	return "", true
}

// union returns an object that has the members of both.
func union(o, other execution.Object) execution.Object {
	all := make(map[string]any)
	maps.Copy(all, members(o))
	maps.Copy(all, members(other))
	data, _ := json.Marshal(all) // it was read from JSON
	return data
}

// same compares decoded JSON as its writers meant it. Text is [folded];
// 1, 1.0 and "1" are one number, and long ids keep all their digits.
func same(a, b any) bool {
	switch a := a.(type) {
	case map[string]any:
		b, ok := b.(map[string]any)
		_, covered := covers(b, a)
		return ok && len(a) == len(b) && covered
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, same)
	case nil:
		return b == nil
	}
	_, aIsNumber := a.(json.Number)
	if _, bIsNumber := b.(json.Number); aIsNumber || bIsNumber { // as texts, "1.1" and "1.10" are two versions
		x, okX := new(big.Float).SetPrec(512).SetString(spelling(a))
		y, okY := new(big.Float).SetPrec(512).SetString(spelling(b))
		if okX && okY {
			return x.Cmp(y) == 0
		}
	}
	return b != nil && spelling(a) == spelling(b)
}

// folded returns text without its differences of case, spacing and Unicode form.
func folded(text string) string {
	return strings.Join(strings.Fields(strings.ToLower(norm.NFC.String(text))), " ")
}

func spelling(value any) string { return folded(fmt.Sprint(value)) }
