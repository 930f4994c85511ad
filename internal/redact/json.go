package redact

import (
	"bytes"
	"encoding/json"
)

// JSON cleans every key and string in raw, each value as a Field of its key.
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

// jsonText cleans a valid JSON document in place, so that its numbers, order
// and spacing survive.
func (r *Redactor) jsonText(doc string) (clean string, found []string) {
	var out bytes.Buffer
	keys := []string{""} // the current key at each depth; an array inherits its own
	copied := 0
	for i := 0; i < len(doc); i++ {
		switch doc[i] {
		case '{', '[':
			keys = append(keys, keys[len(keys)-1])
		case '}', ']':
			keys = keys[:len(keys)-1]
		case '"':
			end := closingQuote(doc, i+1, `"`) + 1
			var value string
			_ = json.Unmarshal([]byte(doc[i:end]), &value) // the document is valid
			name := keys[len(keys)-1]
			if at(doc, skip(doc, end, isSpace)) == ':' {
				name, keys[len(keys)-1] = "", value
			}
			if value, rules := r.Field(name, value); len(rules) > 0 {
				out.WriteString(doc[copied:i])
				writeString(&out, value)
				copied, found = end, append(found, rules...)
			}
			i = end - 1
		}
	}
	return out.String() + doc[copied:], found
}

func writeString(out *bytes.Buffer, s string) {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // neither a string nor a buffer can fail
	out.Truncate(out.Len() - len("\n"))
}
