package validate

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/engram9/engram9/internal/testenv"
)

// expectNothingMissed parses a page that the quick scan has let through.
func expectNothingMissed(t rapid.TB, p *page) {
	if p.hasSuspects() || strings.HasSuffix(p.path, logName) {
		return
	}
	p.always = nil
	if p.checkBody(); len(p.always) > 0 && p.always[0].Rule != tangledBody.ID {
		t.Fatalf("the scan missed %v in %q", p.always, p.Data)
	}
}

// pageWith returns a checked page that has the source "s", beside the page b.md.
func pageWith(body string) *page {
	b := &bundle{version: v02, entries: map[string]entry{".": folder, "b.md": file}}
	b.similar = b.bySpelling
	return b.check("a.md", []byte(concept("sources: {id: s, resource: r}\n", body)))
}

const soundBody = "# T\n\nSee [b](b.md#x \"title\"), ![c](https://x.example/a_(b)) and [d].[^s]\n\n```\nf(a[i])\n```\n\n[d]: /b.md\n[^s]: A source\n"

func TestSoundPagesAreNotParsed(t *testing.T) {
	if p := pageWith(soundBody); p.hasSuspects() || len(p.always) > 0 {
		t.Errorf("suspected, with %v", p.always)
	}
}

func TestScanMissesNothing(t *testing.T) {
	piece := rapid.SampledFrom([]string{
		"[a](", "[a]", "[a]: ", "[^s]", "[^s]: ", "[^t]", "b.md", "c.md", "x:", ")", "(", "[", "]", "<", ">", "!", "#",
		"\n", "\n\n", "\r", " ", "\t", "\f", "    ", "> ", "- ", "`", `\`, "&#46;", `"`, "|", "\n|-|\n", "/..",
	})
	testenv.Property(t, 10_000, func(t *rapid.T) {
		expectNothingMissed(t, pageWith(strings.Join(rapid.SliceOfN(piece, 1, 10).Draw(t, "body"), "")))
	})
}

func FuzzBody(f *testing.F) {
	for _, body := range []string{soundBody, "[a](b.md)", "[a]\n\n[a]: b.md\n", "[^s]\n\n[^s]: c.md\n", "| [a](b.md) |\n|-|\n| [^s] |\n", "> - [[a]] `[a](c)`"} {
		f.Add(body)
	}
	f.Fuzz(func(t *testing.T, body string) { expectNothingMissed(t, pageWith(body)) })
}
