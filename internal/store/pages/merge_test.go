package pages

import (
	"bytes"
	"testing"

	"github.com/engram9/engram9/compiler"
)

func TestChoose(t *testing.T) {
	index := func(dir string, titles ...string) []byte {
		f := compiler.Folder{Path: dir}
		for _, title := range titles {
			f.Pages = append(f.Pages, compiler.Listing{Path: dir + "/" + title + ".md", Title: title})
		}
		return f.Indexes()[dir+"/index.md"]
	}
	const file = "knowledge/wiki/semantic/index.md"
	base, withB, withC := index("semantic", "a"), index("semantic", "a", "b"), index("semantic", "a", "c")
	edited := append([]byte("Read this first.\n"), withC...)
	for name, c := range map[string]struct {
		file               string
		base, ours, theirs []byte
		want               Side
	}{
		"both add":               {file, base, withB, withC, Ours},
		"no base":                {file, nil, withB, withC, Ours},
		"theirs removes a text":  {file, base, withB, index("semantic", "c"), Theirs},
		"ours removes a text":    {file, base, index("semantic", "b"), withC, Ours},
		"CRLF":                   {file, base, bytes.ReplaceAll(withB, []byte("\n"), []byte("\r\n")), withC, Ours},
		"store at the top":       {"wiki/semantic/index.md", base, withB, withC, Ours},
		"store in a wiki folder": {"wiki/kb/wiki/semantic/index.md", base, withB, withC, Ours},
		"theirs archives":        {"wiki/archive/semantic/index.md", base, withB, index("archive/semantic", "a"), Theirs},
		"ours restores":          {file, nil, withB, index("archive/semantic", "a"), Ours},
		"ours is edited":         {file, base, edited, withB, ""},
		"theirs is edited":       {file, base, withB, edited, ""},
		"hand-written":           {file, base, withB, []byte("# Pages\n\n- [a](a.md): start here\n"), ""},
		"emptied":                {file, base, withB, nil, ""},
		"moved by hand":          {"knowledge/wiki/other/index.md", base, withB, withC, ""},
		"outside a wiki":         {"semantic/index.md", base, withB, withC, ""},
	} {
		if got := Choose(c.file, c.base, c.ours, c.theirs); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
