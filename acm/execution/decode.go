package execution

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/internal/text/when"
)

// Decode reads a request from JSON into the pointer request. It takes an enum in
// any letter case, a number for an id and the usual spellings of a time. An unknown
// or repeated key is a [Refusal] that says where it is and which keys are right.
func Decode(data []byte, request any) error {
	if len(bytes.TrimSpace(data)) == 0 {
		return invalid("the request is empty").Next("give a JSON object")
	}
	var raw json.RawMessage
	if err := json.Unmarshal(data, &raw); err != nil {
		line := 1
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			line += bytes.Count(data[:syntax.Offset], []byte("\n"))
		}
		return invalid("the request is not valid JSON at line %d: %v", line, err).Next("give one JSON object")
	}
	return decode(raw, reflect.ValueOf(request).Elem(), "")
}

// An enum is a string type with a closed set of values.
type enum interface{ Values() []string }

func decode(raw json.RawMessage, into reflect.Value, path string) error {
	if string(raw) == "null" {
		return nil
	}
	switch kind := into.Kind(); {
	case into.Type() == reflect.TypeFor[time.Time]():
		var text string
		if err := decode(raw, reflect.ValueOf(&text).Elem(), path); err != nil || text == "" {
			return err
		}
		t, err := time.Parse(time.RFC3339Nano, text)
		if err != nil {
			if t, err = when.Parse(text); err != nil {
				return invalid("%s: %v", path, err).Next("write a time as 2026-01-31T09:00:00Z")
			}
		}
		into.Set(reflect.ValueOf(t.UTC()))
	case kind == reflect.Struct:
		return decodeStruct(raw, into, path)
	case kind == reflect.Slice && into.Type() != reflect.TypeFor[Object]():
		var items []json.RawMessage
		if json.Unmarshal(raw, &items) != nil {
			return invalid("%s must be a list", path)
		}
		into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
		for i, item := range items {
			if err := decode(item, into.Index(i), fmt.Sprintf("%s[%d]", path, i)); err != nil {
				return err
			}
		}
	case kind == reflect.String && raw[0] >= '0' && raw[0] <= '9':
		into.SetString(string(raw))
	case json.Unmarshal(raw, into.Addr().Interface()) != nil:
		return invalid("%s must be %s", path, described(into.Type()))
	}
	return nil
}

// described names the JSON that a type takes.
func described(t reflect.Type) string {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	kinds := map[reflect.Kind]string{reflect.Bool: "true or false", reflect.Int: "a whole number", reflect.Float64: "a number"}
	return cmp.Or(kinds[t.Kind()], "a string")
}

func decodeStruct(raw json.RawMessage, into reflect.Value, path string) error {
	name, prefix := "the request", ""
	if path != "" {
		name, prefix = path, path+"."
	}
	if raw[0] != '{' {
		return invalid("%s must be a JSON object", name)
	}
	fields := make(map[string]reflect.Value)
	for field, value := range into.Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		fields[key] = value
	}
	seen := make(map[string]bool)
	members := json.NewDecoder(bytes.NewReader(raw))
	for _, _ = members.Token(); members.More(); { // raw is valid, so reading it cannot fail
		token, _ := members.Token()
		key, _ := token.(string)
		var value json.RawMessage
		_ = members.Decode(&value)
		field, known := fields[key]
		switch {
		case !known:
			return invalid("%s has the unknown key %q", name, key).Next("its keys are %s", strings.Join(slices.Sorted(maps.Keys(fields)), ", "))
		case seen[key]:
			return invalid("%s has the key %q twice", name, key).Next("keep one")
		}
		seen[key] = true
		if err := decode(value, field, prefix+key); err != nil {
			return err
		}
		if e, ok := field.Interface().(enum); ok && field.String() != "" {
			text := strings.ToUpper(strings.TrimSpace(field.String()))
			if !slices.Contains(e.Values(), text) {
				return invalid("%s cannot be %q", prefix+key, field.String()).Next("use one of %s", strings.Join(e.Values(), ", "))
			}
			field.SetString(text)
		}
	}
	return nil
}

func invalid(format string, args ...any) *Refusal {
	return &Refusal{Class: Invalid, Code: "INVALID_REQUEST", Message: fmt.Sprintf(format, args...)}
}
