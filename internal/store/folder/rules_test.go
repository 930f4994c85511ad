package folder

import "testing"

func TestAddingRulesKeepsWhatIsThere(t *testing.T) {
	r := ruleFile{lines: []string{"* a", "/b c", "/d e"}}
	for name, c := range map[string]struct{ before, after string }{
		"no file":            {"", "* a\n/b c\n/d e\n"},
		"an earlier release": {"* a\n", "* a\n/b c\n/d e\n"},
		"own lines win":      {"# ours\n* a\n/b -c\n", "# ours\n* a\n/b c\n/d e\n/b -c\n"},
		"only own lines":     {"*.png binary", "* a\n/b c\n/d e\n*.png binary"},
		"no last line break": {"* a", "* a\n/b c\n/d e\n"},
		"CRLF and a BOM":     {"\ufeff* a\r\n\r\nx y\r\n", "\ufeff* a\r\n/b c\r\n/d e\r\n\r\nx y\r\n"},
		"Latin-1":            {"* a\n# caf\xe9\n", "* a\n/b c\n/d e\n# caf\xe9\n"},
		"UTF-16":             {"\xff\xfe*\x00 \x00a\x00\n\x00x\x00\n\x00", "* a\n/b c\n/d e\nx\n"},
		"sorted and aligned": {"/d   e\n/b\tc\n  *  a\n", "/d   e\n/b\tc\n  *  a\n"},
		"commented out":      {"* a\n# /b c\n", "* a\n# /b c\n/d e\n"},
	} {
		if got := r.addTo([]byte(c.before)); string(got) != c.after || !r.within(got) {
			t.Errorf("%s: got %q, want %q", name, got, c.after)
		}
	}
}
