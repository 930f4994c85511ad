package ci

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"
	"gopkg.in/yaml.v3"
)

// mergeYAML makes both sides' changes to base, and reports whether they fit together.
// Git would refuse changes to neighbouring lines, and most edits to a short file are
// such. So this takes all that do not overlap, and then checks what the result means.
func mergeYAML(base, ours, theirs string) (string, bool) {
	all := slices.Concat(edits(base, ours), edits(base, theirs))
	slices.SortStableFunc(all, func(a, b edit) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	var out strings.Builder
	done := 0
	for _, e := range slices.Compact(all) {
		if e.start < done && e.end > e.start {
			return "", false
		}
		out.WriteString(base[done:max(done, e.start)] + e.text)
		done = max(done, e.end)
	}
	merged := out.String() + base[done:]
	var values [4]any
	for i, text := range []string{base, ours, theirs, merged} {
		if yaml.Unmarshal([]byte(text), &values[i]) != nil {
			return "", false
		}
	}
	return merged, keepsBoth(values[0], values[1], values[2], values[3])
}

// An edit replaces whole lines, between two offsets of the base.
type edit struct {
	start, end int
	text       string
}

func edits(base, changed string) (all []edit) {
	differ := diffmatchpatch.New()
	from, to, lines := differ.DiffLinesToRunes(base, strings.TrimSuffix(changed, "\n")+"\n")
	var e edit
	for _, d := range append(differ.DiffCharsToLines(differ.DiffMainRunes(from, to, false), lines), diffmatchpatch.Diff{}) {
		switch d.Type {
		case diffmatchpatch.DiffDelete:
			e.end += len(d.Text)
		case diffmatchpatch.DiffInsert:
			e.text += d.Text
		case diffmatchpatch.DiffEqual:
			// Lines added at a blank line can be seen on either side of it. Choose one for both sides.
			if e.end == e.start && strings.HasSuffix(e.text, "\n\n") && strings.HasSuffix(base[:e.start], "\n\n") {
				all = append(all, edit{e.start - 1, e.start - 1, "\n" + strings.TrimSuffix(e.text, "\n")})
			} else if e.end > e.start || e.text != "" {
				all = append(all, e)
			}
			e = edit{start: e.end + len(d.Text), end: e.end + len(d.Text)}
		}
	}
	return all
}

// keepsBoth reports whether merged has each value that only one side changed, in its place.
func keepsBoth(base, ours, theirs, merged any) bool {
	switch {
	case reflect.DeepEqual(ours, base):
		return reflect.DeepEqual(merged, theirs)
	case reflect.DeepEqual(theirs, base), reflect.DeepEqual(theirs, ours):
		return reflect.DeepEqual(merged, ours)
	case reflect.TypeOf(ours) != reflect.TypeOf(theirs), reflect.TypeOf(merged) != reflect.TypeOf(ours):
		return false
	}
	b, _ := base.(map[string]any)
	o, _ := ours.(map[string]any)
	t, _ := theirs.(map[string]any)
	m, _ := merged.(map[string]any)
	for _, side := range []map[string]any{o, t, m} {
		for key := range side {
			if !keepsBoth(b[key], o[key], t[key], m[key]) {
				return false
			}
		}
	}
	return true
}
