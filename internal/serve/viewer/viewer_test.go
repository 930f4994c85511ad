package viewer

import (
	"cmp"
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/memory"
	"github.com/engram9/engram9/memory/fact"
)

const (
	atForge = `\(https://github.example/acme/shop/`
	aMoment = `\d{4}-\d\d-\d\d \d\d:\d\d:\d\d \S+`
)

func TestTheSite(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	t.Run("a fact leads to where it came from", func(t *testing.T) {
		p.shows(t, "page/semantic/api.html", `port 8080 [^#]*\(#\w{12}\)`, `stated directly from `+atForge+`issues/412\) PR #412`, atForge+`commit/\w{40}\) commit`,
			`Replaced by: \(\S+api.html#\w{12}\) The API listens on port 8080`, `!sesame`)
		p.shows(t, "page/semantic/db.html", `for Bob`, `observed by a tool or agent`)
		p.shows(t, "page/semantic/docs/deploys.html", atForge+`blob/\w+/docs/deploys.md\?plain=1#L3\)`)
		p.shows(t, "page/semantic/run%20book%20%231.html", atForge+`blob/\w+/api.go\?plain=1#L1\) the code`)
		p.shows(t, "search.html?q=idempotent", atForge+`blob/\w+/STYLE.md\S+ Webhook handlers are idempotent. a document of the repository`)
	})
	t.Run("the meter explains itself", func(t *testing.T) {
		p.shows(t, "", `not yet clear whether memory helps Of 2 recorded uses in a task, 1 ended in success`, `Reused \d+% of those were used in a task`, `1 used in a task`, `50% succeeded`, `2020-01-12`)
	})
	t.Run("the timeline is in the order recorded, and has filters", func(t *testing.T) {
		p.shows(t, "timeline.html", `archived The page.* moved .*wkhtmltopdf.* restored .*backups.* retracted .*backups.*MySQL.* replaced .*Postgres.*TLS.*8080.*3000`,
			`recorded `+aMoment+` stated directly valid from 2020-01-12 to `+aMoment)
		p.shows(t, "timeline.html?subject=DB", `6 changes`, `!listens`)
		p.shows(t, "timeline.html?person=bob", `1 change\b`, `MySQL`)
		p.shows(t, "timeline.html?subject=db&kind=replaced&person=", `1 change\b`, `Postgres`)
		p.shows(t, "timeline.html?commit="+p.site.records[p.ids["It is MySQL"]].Commit, `1 change in commit`)
	})
	t.Run("each choice of review is by its fact, and says what it does", func(t *testing.T) {
		p.shows(t, "review.html", `Postgres.* If wrong engram9 forget \w+ Retracts [^(]* older fact current again: \S+ It is SQLite .*MySQL`, `!MySQL.*current again`,
			`wkhtmltopdf possibly outdated.* If no longer true engram9 forget --ended \w+ Ends .* If both hold engram9 review keep \w+ Keeps both.*Chromium Probably replaces`)
	})
	t.Run("a page shows each thing for what it is", func(t *testing.T) {
		p.shows(t, "page/semantic/api.html", `TLS 1.4 not true until 2999-03-01 \(#`)
		p.shows(t, "page/semantic/db.html", `warning Conflict`, `!\[!`)
		p.shows(t, "page/semantic/docs/deploys.html", `warning Never on Fridays`, `!\[!`)
		p.shows(t, "page/semantic/run%20book%20%231.html", `caution Mind the gap`, `!\[!`)
		for _, address := range []string{"page/archive/semantic/office.html", "page/semantic/office.html"} {
			p.shows(t, address, `This page is archived.*engram9 restore.*staples`)
		}
		p.shows(t, "page/semantic/pdf.html", `has moved.*billing.html`)
	})
	t.Run("search answers as recall does", func(t *testing.T) {
		for _, question := range []string{"Which port does the API listen on?", "rendering invoices", "What was the API's port before 8080?"} {
			var texts []string
			for _, hit := range must(p.store.Recall(t.Context(), memory.Query{Question: question, Limit: maxHits})).Hits {
				texts = append(texts, regexp.QuoteMeta(cmp.Or(hit.Heading, hit.Text)))
			}
			p.shows(t, "search.html?q="+url.QueryEscape(question), fmt.Sprintf(`\b%d results?, .*%s`, len(texts), strings.Join(texts, ".*")))
		}
		p.shows(t, "search.html?q=port", `!3000`, `!supports`)
		p.shows(t, "search.html?q=API+port+in+2021", `3000 superseded`)
	})
	t.Run("private memory is marked, and is at the private address alone", func(t *testing.T) {
		for _, file := range []string{"search.html?q=staging", "private/memory.html", "private/inbox.html"} {
			p.shows(t, p.PrivatePath()+file, `Mondays.* private: this clone|Private\..*Mondays`)
			p.shows(t, file, `!Mondays`)
		}
		elsewhere := httptest.NewRequest("GET", "http://localhost"+p.PrivatePath(), nil) // it came in on no loopback listener
		if _, r := p.requestOf(elsewhere); r.Private {
			t.Error("the key opens private memory on any address")
		}
	})
	t.Run("the server only reads", p.onlyReads)
	t.Run("a folder stands alone", p.standsAlone)
}

func (p *project) onlyReads(t *testing.T) {
	for request, want := range map[string]int{
		"GET / localhost": 200, "POST / localhost": 405, "GET /../engram9.yaml localhost": 404, "GET / other.example": 403,
	} {
		words := strings.Fields(request)
		r := must(http.NewRequest(words[0], p.url+words[1], nil))
		r.Host = words[2]
		response := must(http.DefaultClient.Do(r))
		if response.Body.Close(); response.StatusCode != want {
			t.Errorf("%s: %s", request, response.Status)
		}
	}
	afar := httptest.NewRecorder() // NewRequest's peer is not loopback
	if p.ServeHTTP(afar, httptest.NewRequest("GET", "http://localhost/", nil)); afar.Code != 401 {
		t.Errorf("another machine got %d", afar.Code)
	}
	must(p.store.Remember(t.Context(), memory.Statement{Subject: "new", Text: "It came later"}))
	if p.took, p.due = 0, (time.Time{}); must(p.current()).files["page/semantic/new.html"] == nil {
		t.Error("a later write is not shown")
	}
}

func (p *project) standsAlone(t *testing.T) {
	dir := t.TempDir()
	must(p.Write(dir))
	for name := range p.site.files {
		text := string(must(os.ReadFile(filepath.Join(dir, name))))
		markup := regexp.MustCompile(`"filters":\{.*?\}`).ReplaceAllString(text, "") // a script only compares those
		if found := regexp.MustCompile(`(<|u003c)(img|i|b|script>)([ >]|.u003e|alert)|Mondays`).FindString(markup); found != "" {
			t.Errorf("%s has %s", name, found)
		}
		for _, link := range regexp.MustCompile(`(?:href|src|action|data-index)="([^"]+)`).FindAllStringSubmatch(text, -1) {
			to := must(url.Parse(html.UnescapeString(link[1])))
			if to.Scheme == "data" || to.Host == "github.example" {
				continue
			}
			target := filepath.Join(dir, name)
			if to.Path != "" {
				target = filepath.Join(filepath.Dir(target), to.Path)
			}
			there, err := os.ReadFile(target)
			if err != nil || to.Scheme != "" || to.Fragment != "" && !strings.Contains(string(there), `id="`+to.Fragment+`"`) {
				t.Errorf("%s leads to %s", name, to)
			}
		}
	}

	must(p.store.Purge(t.Context(), must(p.store.Recall(t.Context(), memory.Query{Question: "Café"})).Hits[0].ID, memory.ForgetOptions{}))
	must(must(New(t.Context(), p.store)).Write(dir))
	for name := range p.site.files {
		if data, _ := os.ReadFile(filepath.Join(dir, name)); strings.Contains(string(data), "Café") {
			t.Errorf("%s outlives a purge", name)
		}
	}
	if _, err := p.Write(p.store.Dir()); err == nil {
		t.Error("a site was written among other files")
	}
}

func TestForges(t *testing.T) {
	for remote, want := range map[string]string{
		"git@github.com:acme/shop.git":                 "https://github.com/acme/shop/commit/abc",
		"ssh://git@ssh.github.com:443/acme/shop":       "https://github.com/acme/shop/commit/abc",
		"https://ci:token@gitlab.example:8443/a/b/c/":  "https://gitlab.example:8443/a/b/c/-/commit/abc",
		"git@bitbucket.org:acme/shop.git":              "https://bitbucket.org/acme/shop/commits/abc",
		"https://codeberg.org/acme/shop.git?token=xyz": "https://codeberg.org/acme/shop/commit/abc",
		"github:acme/shop":                             "",
		"git@git.example:shop.git":                     "",
		`C:\repos\shop`:                                "",
		"../shop.git":                                  "",
		"":                                             "",
	} {
		if got := forgeAt(remote, "main").commit("abc"); got != want {
			t.Errorf("%q leads to %q", remote, got)
		}
	}
}

func TestTheVerdictNeedsEvidence(t *testing.T) {
	for m, want := range map[fact.Meter]string{
		{}:                            "no telling",
		{Outcomes: 3, WinRate: 1}:     "not yet clear",
		{Outcomes: 20, WinRate: 0.6}:  "not yet clear",
		{Outcomes: 20, WinRate: 0.8}:  "seems to be helping",
		{Outcomes: 20, WinRate: 0.25}: "does not seem",
	} {
		if got := verdict(m); !strings.Contains(got.Name, want) {
			t.Errorf("%+v: %v", m, got)
		}
	}
}

func TestAChartSpacesDatesByTime(t *testing.T) {
	day := func(n int) time.Time { return time.Date(2026, 1, 1+n, 12, 0, 0, 0, time.Local) }
	got := plot([]reading{{at: day(0)}, {at: day(1), facts: 1}, {at: day(15), facts: 2}}, day(20), func(r reading) float64 { return float64(r.facts) / 2 })
	if got != "M0 100.0H20V50.0H300V0.0H400" || !slices.Equal(ticks(day(0), day(20)), []string{"2026-01-01", "2026-01-11", "2026-01-21"}) {
		t.Error(got, ticks(day(0), day(20)))
	}
}

func largeSite(pages int) *Viewer {
	histories := make([]fact.PageHistory, pages)
	for i := range histories {
		id, title := fmt.Sprint(i), fmt.Sprint("Service ", i)
		histories[i] = fact.PageHistory{
			Listing:  fact.Listing{Path: fmt.Sprintf("semantic/%d.md", i), Title: title},
			Markdown: fmt.Sprintf("It calls [another](%d.md).", i/10),
			Entries:  []memory.Entry{{Item: fact.Item{Ref: fact.Ref{ID: id, Text: title + " retries invoices"}, Status: compiler.Current}}},
			Changes:  []fact.Change{{ID: id, Kind: fact.Stated, Fact: id, Seq: int64(i), Actor: fmt.Sprint("user", i%40)}},
		}
	}
	s := newSite(histories)
	return &Viewer{site: s, read: func() (*site, error) { return s, nil }}
}

func TestALargeSiteHasLightPages(t *testing.T) {
	t.Parallel()
	files := largeSite(10_000).site.files
	for _, name := range []string{"graph.html", "pages.html", "timeline/100.html"} {
		if elements := strings.Count(string(must(files[name](request{}))), "</"); elements > 3000 {
			t.Errorf("%s has %d elements", name, elements)
		}
	}
	second := string(must(files["timeline/2.html"](request{Query: url.Values{"person": {"user7"}}})))
	if !strings.Contains(second, "250 changes") || !strings.Contains(second, `href="../timeline/3.html?person=user7"`) {
		t.Errorf("a filter is lost between parts:\n%s", second)
	}
}
