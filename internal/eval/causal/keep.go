package causal

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
)

// Keep writes the report, its trials and its pairs in a folder.
func (r Report) Keep(dir string) error {
	return errors.Join(
		writeLines(filepath.Join(dir, "manifest.json"), []Report{r}),
		writeLines(filepath.Join(dir, "trials.jsonl"), r.Trials),
		writeLines(filepath.Join(dir, "pairs.jsonl"), r.Pairs))
}

func writeLines[T any](file string, values []T) error {
	var lines bytes.Buffer
	for _, v := range values {
		if err := json.NewEncoder(&lines).Encode(v); err != nil {
			return err
		}
	}
	return os.WriteFile(file, lines.Bytes(), 0o666)
}
