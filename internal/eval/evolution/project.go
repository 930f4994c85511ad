package evolution

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

var (
	services   = []string{"billing", "search", "upload", "audit", "export", "login"}
	attributes = []string{"port", "timeout", "batch size", "retry limit"}

	// How people word a change. An agent that has read the code uses the first.
	wordings = []string{"The %s service's %s is %d", "The %s %s is now %d", "We changed the %s service's %s to %d", "For %s, the %s has been set to %d"}
)

// A setting is a constant in one service's code.
type setting struct{ service, attribute string }

func (s setting) file() string   { return filepath.Join(s.service, "config.go") }
func (s setting) symbol() string { return strings.ReplaceAll(s.attribute, " ", "_") }

// A project is code on disk, and the values that it has had.
type project struct {
	top    string
	random *rand.Rand
	values []map[setting]int // for each episode so far
}

func day(episode int) time.Time { return time.Date(2020, 1, 1+episode, 0, 0, 0, 0, time.UTC) }

func (p *project) today() int { return len(p.values) - 1 }

// draw picks a setting. As in real work, some services get most of the attention.
func (p *project) draw() setting {
	return setting{services[min(p.random.IntN(len(services)), p.random.IntN(len(services)))], attributes[p.random.IntN(len(attributes))]}
}

// advance begins an episode in which some settings have new values.
func (p *project) advance(changed ...setting) error {
	values := make(map[setting]int)
	for _, service := range services {
		code := "package " + service + "\n\n"
		for _, attribute := range attributes {
			s := setting{service, attribute}
			if values[s] = 100 + p.random.IntN(9000); len(p.values) > 0 && !slices.Contains(changed, s) {
				values[s] = p.values[p.today()][s]
			}
			code += fmt.Sprintf("const %s = %d\n\n", s.symbol(), values[s])
		}
		for i := range 40 { // what has to be read past
			code += fmt.Sprintf("func handle%d(request string) string { return %q + request }\n\n", i, service)
		}
		file := filepath.Join(p.top, setting{service: service}.file())
		if err := cmp.Or(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, []byte(code), 0o666)); err != nil {
			return err
		}
	}
	p.values = append(p.values, values)
	return nil
}

// investigate finds a value in the code, and says how many bytes that took to read.
func (p *project) investigate(s setting) (value, read int, err error) {
	code, err := os.ReadFile(filepath.Join(p.top, s.file()))
	if err == nil {
		_, rest, _ := strings.Cut(string(code), "const "+s.symbol()+" = ")
		_, err = fmt.Sscan(rest, &value)
	}
	return value, len(code), err
}
