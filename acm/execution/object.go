package execution

import (
	"bytes"
	"encoding/json"
	"maps"
	"math/big"
	"slices"
	"strings"
)

// An Object is JSON whose keys the caller chooses. A context and an applicability
// must be objects; elsewhere any value is taken.
type Object json.RawMessage

// MarshalJSON returns o, or {} if it is empty.
func (o Object) MarshalJSON() ([]byte, error) {
	if len(o) == 0 {
		return []byte("{}"), nil
	}
	return o, nil
}

// UnmarshalJSON takes null as absent.
func (o *Object) UnmarshalJSON(data []byte) error {
	if *o = nil; string(data) == "null" {
		return nil
	}
	var compact bytes.Buffer
	err := json.Compact(&compact, data)
	*o = compact.Bytes()
	return err
}

// String returns the members of o for people to read: "task is build, tries is 2".
func (o Object) String() string {
	var parts []string
	members := o.members()
	for _, key := range slices.Sorted(maps.Keys(members)) {
		value, isText := members[key].(string)
		if !isText {
			data, _ := json.Marshal(members[key]) // it was read from JSON
			value = string(data)
		}
		parts = append(parts, key+" is "+value)
	}
	return strings.Join(parts, ", ")
}

func (o Object) check(key string) error {
	if len(o) > 0 && o[0] != '{' {
		return invalid("%s must be a JSON object", key)
	}
	return nil
}

// value returns o decoded, with its numbers exact.
func (o Object) value() (v any) {
	d := json.NewDecoder(bytes.NewReader(o))
	d.UseNumber()
	_ = d.Decode(&v) // only an empty o fails, and that is nil
	return v
}

func (o Object) members() map[string]any {
	m, _ := o.value().(map[string]any)
	return m
}

// within reports whether context has every key and value of o, and if not, the first that it lacks.
func (o Object) within(context Object) (lacking string, ok bool) {
	want, have := o.members(), context.members()
	for _, key := range slices.Sorted(maps.Keys(want)) {
		if value, has := have[key]; !has || !same(want[key], value) {
			return key, false
		}
	}
	return "", true
}

// with returns an object that has the members of both.
func (o Object) with(other Object) Object {
	all := make(map[string]any)
	maps.Copy(all, o.members())
	maps.Copy(all, other.members())
	data, _ := json.Marshal(all) // it was read from JSON
	return data
}

// same compares decoded JSON. 1 and 1.0 are one number, and long ids keep all their digits.
func same(a, b any) bool {
	switch a := a.(type) {
	case map[string]any:
		b, ok := b.(map[string]any)
		return ok && maps.EqualFunc(a, b, same)
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, same)
	case json.Number:
		b, _ := b.(json.Number)
		x, okX := new(big.Float).SetPrec(512).SetString(string(a))
		y, okY := new(big.Float).SetPrec(512).SetString(string(b))
		return a == b || okX && okY && x.Cmp(y) == 0
	}
	return a == b
}
