package redact

import (
	"bytes"
	"encoding/json"

	"github.com/engram9/engram9/internal/text/textfile"
)

// JSON cleans every key, string and number in raw, each value as a Field of its key.
// All other bytes stay as they are, and raw itself is returned if nothing was
// found. Input that is not JSON is cleaned as text.
func (r *Redactor) JSON(raw json.RawMessage) (json.RawMessage, []string) {
	clean := r.Text
	if json.Valid(raw) {
		clean = r.jsonText
	}
	text, found := clean(string(raw))
	if len(found) == 0 {
		return raw, nil
	}
	return json.RawMessage(text), found
}

// A scalar is a key, a string or a number in a JSON document.
type scalar struct {
	span
	value  string
	key    string // that it stands under; an array hands its own down
	object int    // the offset of what holds it
}

// jsonText cleans a valid JSON document in place, so that its order and
// spacing survive. A number that is a secret becomes a string.
func (r *Redactor) jsonText(doc string) (clean string, found []string) {
	values := scalars(doc)
	labels := map[int]string{} // by object, as in {"name": "DB_PASSWORD", "value": "…"}
	for _, v := range values {
		if isLabelKey(v.key) && classify(v.value) != notSecret {
			labels[v.object] = v.value
		}
	}
	var out bytes.Buffer
	copied := 0
	for _, v := range values {
		if label, ok := labels[v.object]; ok && isValueKey(v.key) {
			v.key = label
		}
		if value, rules := r.Field(v.key, v.value); len(rules) > 0 {
			out.WriteString(doc[copied:v.start])
			writeString(&out, value)
			copied, found = v.end, append(found, rules...)
		}
	}
	return out.String() + doc[copied:], found
}

func scalars(doc string) []scalar {
	var values []scalar
	open := []scalar{{}} // the key and offset at each depth
	for i := 0; i < len(doc); i++ {
		inner := &open[len(open)-1]
		v := *inner
		switch c := doc[i]; {
		case c == '{', c == '[':
			open = append(open, scalar{key: v.key, object: i})
			continue
		case c == '}', c == ']':
			open = open[:len(open)-1]
			continue
		case c == '"':
			v.span = span{i, closingQuote(doc, i+1, `"`) + 1}
			_ = json.Unmarshal([]byte(v.in(doc)), &v.value) // the document is valid
			if at(doc, skip(doc, v.end, isSpace)) == ':' {
				v.key, inner.key = "", v.value
			}
		case c == '-', isDigit(c):
			v.span = span{i, skip(doc, i, func(c byte) bool { return isDigit(c) || oneOf(c, "+-.eE") })}
			v.value = v.in(doc)
		default:
			continue
		}
		values, i = append(values, v), v.end-1
	}
	return values
}

func writeString(out *bytes.Buffer, s string) {
	data, _ := textfile.JSON(s) // a string cannot fail
	out.Write(data)
}
