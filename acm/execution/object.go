package execution

import (
	"bytes"
	"encoding/json"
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
