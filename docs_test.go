package engram9

import (
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

var notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)

// outline returns where a Markdown file's links and images lead, and its headings' anchors as GitHub spells them.
func outline(t *testing.T, file string) (links, anchors []string) {
	source, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	doc := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	ast.Walk(doc, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n := node.(type) {
		case *ast.Link:
			links = append(links, string(n.Destination))
		case *ast.Image:
			links = append(links, string(n.Destination))
		case *ast.Heading:
			words := notInAnchor.ReplaceAllString(strings.ToLower(string(n.Lines().Value(source))), "")
			anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
		}
		return ast.WalkContinue, nil
	})
	return links, anchors
}

func TestTheManualsLinksResolve(t *testing.T) {
	pages, _ := filepath.Glob("docs/*.md")
	listed, _ := outline(t, "README.md")
	for _, page := range pages {
		if !slices.Contains(listed, filepath.ToSlash(page)) {
			t.Errorf("README.md does not link to %s", page)
		}
	}
	for _, page := range append(pages, "README.md", "CHANGELOG.md") {
		links, _ := outline(t, page)
		for _, link := range links {
			to, err := url.Parse(link)
			if err != nil {
				t.Errorf("%s: %v", page, err)
				continue
			}
			if to.IsAbs() {
				continue
			}
			file := page
			if to.Path != "" {
				file = filepath.Join(filepath.Dir(page), to.Path)
			}
			if _, err := os.Stat(file); err != nil {
				t.Errorf("%s: %s leads to no file", page, link)
			} else if to.Fragment != "" {
				if _, anchors := outline(t, file); !slices.Contains(anchors, to.Fragment) {
					t.Errorf("%s: %s leads to no heading", page, link)
				}
			}
		}
	}
}
