package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/testscript"
)

// A forge serves the comments of request 7 as GitHub's and GitLab's APIs do. Comment N
// is the file $WORK/comments/N, and its author is the first line.
type forge struct {
	dir string
	bot string // the token's account
}

// forge BOT N starts one on loopback, with N comments of other people's that begin with
// our marker. The token "write" may comment, and "read" only read. $WORK/comments/head
// holds the request's newest commit.
func runForge(ts *testscript.TestScript, _ bool, args []string) {
	f := forge{dir: filepath.Join(ts.Getenv("WORK"), "comments"), bot: args[0]}
	others, err := strconv.Atoi(args[1])
	ts.Check(err)
	ts.Check(os.MkdirAll(f.dir, 0o777))
	for id := 1; id <= others; id++ {
		ts.Check(os.WriteFile(f.file(id), []byte("github-actions\n<!-- engram9: memory changes -->\nmine"), 0o666))
	}
	const github, gitlab = "/repos/team/app", "/projects/3/merge_requests/7"
	mux := http.NewServeMux()
	for route, handler := range map[string]http.HandlerFunc{
		"GET " + github + "/pulls/7": f.request, "GET " + gitlab: f.request,
		"GET " + github + "/issues/7/comments": f.list, "GET " + gitlab + "/notes": f.list,
		"POST " + github + "/issues/7/comments": f.write, "POST " + gitlab + "/notes": f.write,
		"PATCH " + github + "/issues/comments/{id}": f.write, "PUT " + gitlab + "/notes/{id}": f.write,
		"GET /user": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, `{"username":%q}`, f.bot) },
	} {
		mux.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) {
			if token := r.Header.Get("Authorization"); token == "Bearer write" || token == "Bearer read" && r.Method == "GET" {
				handler(w, r)
			} else {
				w.WriteHeader(http.StatusForbidden)
			}
		})
	}
	server := httptest.NewServer(mux)
	ts.Defer(server.Close)
	ts.Setenv("GITHUB_API_URL", server.URL)
	ts.Setenv("CI_API_V4_URL", server.URL)
}

func (f forge) file(id int) string { return filepath.Join(f.dir, strconv.Itoa(id)) }

func (f forge) request(w http.ResponseWriter, r *http.Request) {
	head, _ := os.ReadFile(filepath.Join(f.dir, "head"))
	format := `{"sha":%q}`
	if strings.HasPrefix(r.URL.Path, "/repos") {
		format = `{"head":{"sha":%q}}`
	}
	fmt.Fprintf(w, format, strings.TrimSpace(string(head)))
}

func (f forge) list(w http.ResponseWriter, r *http.Request) {
	page, _ := strconv.Atoi(r.FormValue("page"))
	size, _ := strconv.Atoi(r.FormValue("per_page"))
	size = min(size, 100)
	comments := []map[string]any{}
	for id := (page-1)*size + 1; id <= page*size; id++ {
		if data, err := os.ReadFile(f.file(id)); err == nil {
			author, body, _ := strings.Cut(string(data), "\n")
			who, name := "author", "username"
			if strings.HasPrefix(r.URL.Path, "/repos") {
				who, name = "user", "login"
			}
			comments = append(comments, map[string]any{"id": id, "body": body, who: map[string]string{name: author}})
		}
	}
	if _, err := os.Stat(f.file(page*size + 1)); err == nil {
		w.Header().Set("Link", fmt.Sprintf(`<http://%s%s?page=%d>; rel="next"`, r.Host, r.URL.Path, page+1))
	}
	json.NewEncoder(w).Encode(comments)
}

// write lets the token edit anyone's comment, as a maintainer's may.
func (f forge) write(w http.ResponseWriter, r *http.Request) {
	var comment struct{ Body string }
	if json.NewDecoder(r.Body).Decode(&comment) != nil || utf8.RuneCountInString(comment.Body) > 65536 {
		w.WriteHeader(http.StatusUnprocessableEntity)
		return
	}
	id, err := strconv.Atoi(r.PathValue("id"))
	if err != nil {
		all, _ := filepath.Glob(filepath.Join(f.dir, "[0-9]*"))
		id = len(all) + 1
	}
	os.WriteFile(f.file(id), []byte(f.bot+"\n"+comment.Body), 0o666)
}
