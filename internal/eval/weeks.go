package eval

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/engram9/engram9/internal/eval/scratch"
	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/memory"
)

// A Project is the facts that a team noted over some weeks, and questions asked at the end.
type Project struct {
	Name  string
	Facts []struct {
		Text, Topic string
		Replaces    *int // an older fact that is no longer true
		Like        *int // an older fact that it resembles, and is true beside
	}
	Questions []struct {
		Question string
		Answer   []int
		Overlap  bool // it shares a word with an answer
	}
}

// ParseProjects reads weeks.json.
func ParseProjects(data []byte) ([]Project, error) {
	var file struct{ Projects []Project }
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, fmt.Errorf("not a JSON object with a list of projects: %w", err)
	} else if len(file.Projects) == 0 {
		return nil, errors.New("there are no projects")
	}
	for _, p := range file.Projects {
		var named []int
		for _, f := range p.Facts {
			for _, i := range []*int{f.Replaces, f.Like} {
				if i != nil {
					named = append(named, *i)
				}
			}
		}
		for _, q := range p.Questions {
			named = append(named, q.Answer...)
		}
		if i := slices.IndexFunc(named, func(i int) bool { return i < 0 || i >= len(p.Facts) }); i >= 0 {
			return nil, fmt.Errorf("project %q has no fact %d", p.Name, named[i])
		}
	}
	return file.Projects, nil
}

// A Count is how many of some cases a measure holds for.
type Count struct {
	N      int      `json:"n"`
	Of     int      `json:"of"`
	Faults []string `json:"faults"` // the texts of the cases that went wrong
}

func (c *Count) add(holds, wanted bool, text string) {
	if c.Of++; holds {
		c.N++
	}
	if holds != wanted {
		c.Faults = append(c.Faults, text)
	}
}

// Answers counts the questions that had a right fact in the top three, with no corrected one above it.
type Answers struct {
	CorrectionFirst Count `json:"correction_first"` // asked in the corrected fact's own words
	Overlap         Count `json:"overlap_questions"`
	Paraphrase      Count `json:"paraphrase_questions"`
}

// A WeeksReport is the result of [Weeks]. A fact is out if its own text does not find it as a hit.
type WeeksReport struct {
	Answers
	BM25 Answers `json:"bm25"`
	Grep Answers `json:"grep"`

	CorrectedOut  Count `json:"corrected_out"`
	LookAlikesOut Count `json:"look_alikes_out"`
	OthersOut     Count `json:"others_out"`
	BulletsOut    Count `json:"bullets_out"`

	Pages     int     `json:"pages"`      // of the worst project
	ThinPages float64 `json:"thin_pages"` // the share with at most one fact that is not out, likewise
	PageF1    float64 `json:"page_f1"`    // of "same page" against "same topic"

	byPage agreement // over the pairs of facts that are still true
}

// An agreement counts how often two tests hold, and how often both do.
type agreement struct{ either, both int }

func (a *agreement) add(x, y bool) {
	if x || y {
		a.either++
	}
	if x && y {
		a.both++
	}
}

func (a agreement) f1() float64 { return 2 * float64(a.both) / float64(max(a.either+a.both, 1)) }

// Weeks remembers each project's facts in a store of its own, one at a time and with no
// keys, and scores what is then served. So it does with lists of rules, which must all stay.
func Weeks(ctx context.Context, projects []Project, rules [][]string, progress func(task string, done, total int)) (r WeeksReport, err error) {
	for i, p := range projects {
		progress("Remembering projects", i, len(projects))
		var texts []string
		for _, f := range p.Facts {
			texts = append(texts, f.Text)
		}
		err := withNoted(ctx, texts, func(n noted) error {
			r.scoreFacts(p, n)
			return errors.Join(r.scoreQuestions(ctx, p, texts, n), r.scorePages(p, n))
		})
		if err != nil {
			return r, fmt.Errorf("project %q: %w", p.Name, err)
		}
	}
	r.PageF1 = r.byPage.f1()
	for i := 0; i < len(rules) && err == nil; i++ {
		progress("Remembering instructions", i, len(rules))
		err = withNoted(ctx, rules[i], func(n noted) error {
			for j, text := range rules[i] {
				r.BulletsOut.add(n.out[j], false, text)
			}
			return nil
		})
	}
	return r, err
}

// noted is a store that has been given some texts.
type noted struct {
	store *memory.Store
	wiki  string
	ids   [][]string // of the facts that each text became
	pages []string   // that each is on
	out   []bool     // whether its own text no longer finds it
}

func withNoted(ctx context.Context, texts []string, score func(noted) error) error {
	return scratch.With(ctx, nil, func(store *memory.Store, top string) error {
		n := noted{store: store, wiki: filepath.Join(top, "knowledge", "wiki")}
		for _, text := range texts {
			r, err := store.Remember(ctx, memory.Statement{Text: text, Actor: "team"})
			if err != nil {
				return err
			}
			n.ids, n.pages = append(n.ids, r.Facts), append(n.pages, r.Details[0].Page)
		}
		for i, text := range texts {
			r, err := store.Recall(ctx, memory.Query{Question: text, Limit: 20})
			if err != nil {
				return err
			}
			at := n.rank(r.Hits, i)
			if n.out = append(n.out, at == len(r.Hits)); !n.out[i] {
				n.pages[i] = r.Hits[at].Page // a later write may have moved it
			}
		}
		return score(n)
	})
}

// rank returns the place of the first hit that is any of some facts, or else len(hits).
func (n noted) rank(hits []memory.Hit, facts ...int) int {
	for at, h := range hits {
		if !h.Flagged("superseded") && !h.Flagged("ended") && slices.ContainsFunc(facts, func(i int) bool { return slices.Contains(n.ids[i], h.ID) }) {
			return at
		}
	}
	return len(hits)
}

func (p Project) corrected() (facts []int) {
	for _, f := range p.Facts {
		if f.Replaces != nil {
			facts = append(facts, *f.Replaces)
		}
	}
	return facts
}

func (r *WeeksReport) scoreFacts(p Project, n noted) {
	corrected := p.corrected()
	lost := func(i int) bool { return n.out[i] && !slices.Contains(corrected, i) }
	counted := slices.Clone(corrected)
	for i, f := range p.Facts {
		if old := f.Replaces; old != nil {
			r.CorrectedOut.add(n.out[*old], true, p.Facts[*old].Text)
		}
		if f.Like != nil {
			r.LookAlikesOut.add(lost(i) || lost(*f.Like), false, f.Text)
			counted = append(counted, i, *f.Like)
		}
	}
	for i, f := range p.Facts {
		if !slices.Contains(counted, i) {
			r.OthersOut.add(n.out[i], false, f.Text)
		}
	}
}

// A probe is a question, the facts that answer it and those that mislead.
type probe struct {
	question     string
	right, wrong []int
	count        func(*Answers) *Count
}

func (p Project) probes() (probes []probe) {
	for i, f := range p.Facts {
		if old := f.Replaces; old != nil {
			probes = append(probes, probe{p.Facts[*old].Text, []int{i}, []int{*old}, func(a *Answers) *Count { return &a.CorrectionFirst }})
		}
	}
	for _, q := range p.Questions {
		probes = append(probes, probe{q.Question, q.Answer, p.corrected(), func(a *Answers) *Count {
			if q.Overlap {
				return &a.Overlap
			}
			return &a.Paraphrase
		}})
	}
	return probes
}

// answeredBy reports whether the reader of a baseline's best three is led right. Notes
// have dates, so the reader believes the newest.
func (q probe) answeredBy(found []int) bool {
	newest := func(facts []int) int {
		at := -1
		for _, i := range firstOf(found, 3) {
			if slices.Contains(facts, i) {
				at = max(at, i)
			}
		}
		return at
	}
	return newest(q.right) > newest(q.wrong)
}

func (r *WeeksReport) scoreQuestions(ctx context.Context, p Project, texts []string, n noted) error {
	probes := p.probes()
	var questions []string
	for _, q := range probes {
		questions = append(questions, q.question)
	}
	plain, err := baselines(ctx, texts, questions)
	if err != nil {
		return err
	}
	for i, q := range probes {
		found, err := n.store.Recall(ctx, memory.Query{Question: q.question})
		if err != nil {
			return err
		}
		q.count(&r.Answers).add(n.rank(found.Hits, q.right...) < min(3, n.rank(found.Hits, q.wrong...)), true, q.question)
		q.count(&r.BM25).add(q.answeredBy(plain[i].bm25), true, q.question)
		q.count(&r.Grep).add(q.answeredBy(plain[i].grep), true, q.question)
	}
	return nil
}

func (r *WeeksReport) scorePages(p Project, n noted) error {
	corrected, facts := p.corrected(), make(map[string]int)
	for i, f := range p.Facts {
		if !n.out[i] {
			facts[n.pages[i]]++
		}
		for j, other := range p.Facts[:i] {
			if !slices.Contains(corrected, i) && !slices.Contains(corrected, j) {
				r.byPage.add(n.pages[i] == n.pages[j], other.Topic == f.Topic)
			}
		}
	}
	pages := 0
	err := filepath.WalkDir(n.wiki, func(_ string, d fs.DirEntry, err error) error {
		if err == nil && filepath.Ext(d.Name()) == ".md" && d.Name() != "index.md" {
			pages++
		}
		return err
	})
	thin := pages
	for _, count := range facts {
		if count > 1 {
			thin--
		}
	}
	r.Pages, r.ThinPages = max(r.Pages, pages), max(r.ThinPages, float64(thin)/float64(max(pages, 1)))
	return err
}

var (
	fenced = lazy.Regexp("(?ms)^[ \t]*```.*?^[ \t]*```")
	bullet = lazy.Regexp(`(?m)^[-*+] +(.*(?:\n[ \t]+(?:[^-*+\s\d]|[-*+]\S|\d+[^.)\d]).*)*)`)
)

// Bullets returns a Markdown text's top-level list items, unwrapped, that have from four
// words to 400 characters and are no lead-in or repeat.
func Bullets(text string) (bullets []string) {
	for _, m := range bullet().FindAllStringSubmatch(fenced().ReplaceAllString(strings.ReplaceAll(text, "\r\n", "\n"), ""), -1) {
		words := strings.Fields(m[1])
		if b := strings.Join(words, " "); len(words) >= 4 && len([]rune(b)) <= 400 && !strings.HasSuffix(b, ":") && !slices.Contains(bullets, b) {
			bullets = append(bullets, b)
		}
	}
	return bullets
}
