package folder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/redact"
	"github.com/engram9/engram9/internal/text/textfile"
)

// The versions that this release writes. docs/format.md says when each changes.
const (
	formatVersion = 1
	renderVersion = 2
)

// When pages are written, other than by an explicit compile.
const (
	weaveOnWrite = "write"
	weaveInCI    = "ci"
)

// Config is a store's engram9.yaml.
type Config struct {
	Format             int    `yaml:"format"`
	Render             int    `yaml:"render"`
	Publish            string `yaml:"publish"`
	Weave              string `yaml:"weave"`
	RedactPersonalData bool   `yaml:"redact_personal_data"`

	Follow   *[]string `yaml:"follow"`   // nil for everything
	Sessions string    `yaml:"sessions"` // on or off
}

// NewConfig returns the settings with which a store begins.
func NewConfig(publish string) []byte {
	return fmt.Appendf(nil, `# An engram9 knowledge store: the log is in raw/, and its pages are in wiki/.

# Versions of the log and of the pages' layout. Leave them to engram9.
format: %d
render: %d

# A write on this branch also updates its pages. On any other it commits only
# the log, so that branches never conflict.
publish: %s

# "write", or "ci" to leave all pages to "engram9 compile".
weave: %s

# Secrets are always removed before anything is logged. This also removes
# e-mail addresses and phone numbers.
redact_personal_data: false
`, formatVersion, renderVersion, strconv.Quote(publish), weaveOnWrite)
}

var maxConfig = textfile.Limit{MiB: 1, Of: "the settings", Hint: "restore the file with git"}

// ReadConfig loads the settings from the work tree, or else from HEAD.
func (f *Folder) ReadConfig(ctx context.Context) error {
	if f.Private() {
		f.project.ReadConfig(ctx) // if it cannot be read now, what it last said holds
	}
	data, onDisk, err := f.configText(ctx)
	if err != nil {
		return err
	}
	if f.New, f.Sparse = data == nil, data != nil && !onDisk; f.New {
		f.config = Config{Format: formatVersion, Render: renderVersion}
		return nil
	}
	var problem *fault.Error
	if f.config, problem = parseConfig(data); problem != nil {
		return problem.At(f.Shown(ConfigFile), problem.Line)
	}
	return nil
}

func (f *Folder) configText(ctx context.Context) (data []byte, onDisk bool, err error) {
	if data, err = maxConfig.ReadFile(f.File(ConfigFile)); !errors.Is(err, fs.ErrNotExist) {
		return data, true, err
	}
	v := f.View()
	if err := v.ReadHead(ctx); err != nil {
		return nil, false, err
	}
	data, err = f.ReadAt(v.Head.Commit, ConfigFile)
	return data, false, err
}

// CheckConfigAt reports whether a commit, which messages call rev, has settings.
// It fails if this release could not open that store.
func (f *Folder) CheckConfigAt(commit gitstore.ID, rev string) (found bool, err error) {
	data, err := f.ReadAt(commit, ConfigFile)
	if data == nil {
		return false, err
	}
	if _, problem := parseConfig(data); problem != nil {
		return false, problem.At(rev+":"+f.InRepo(ConfigFile), problem.Line)
	}
	return true, nil
}

func parseConfig(data []byte) (Config, *fault.Error) {
	text, err := textfile.Decode(data)
	if err != nil {
		return Config{}, fault.New("%w", err).Next("save it as UTF-8")
	}
	// The version comes first: a newer format may mean anything by the rest.
	var version struct{ Format int }
	if yaml.Unmarshal([]byte(text), &version) == nil && version.Format > formatVersion {
		return Config{}, fault.New("the store has format %d, and this engram9 reads up to format %d", version.Format, formatVersion).
			Next("upgrade engram9")
	}
	// An unknown key is an error, since a misspelt setting could let data leak.
	var c Config
	dec := yaml.NewDecoder(strings.NewReader(text))
	dec.KnownFields(true)
	if err := dec.Decode(&c); err != nil && err != io.EOF {
		return c, yamlProblem(err)
	}
	c.Weave = cmp.Or(strings.ToLower(c.Weave), weaveOnWrite)
	if problem := checkFollow(c.Follow); problem != nil {
		return c, problem
	}
	switch {
	case !isOn(c.Sessions) && !isOff(c.Sessions):
		return c, fault.New("sessions is %q", c.Sessions).Next(`set it to "on" or "off"`)
	case c.Format < 1 || c.Render < 1:
		return c, fault.New(`"format" or "render" is missing`).Next("restore the file from git")
	case c.Weave != weaveOnWrite && c.Weave != weaveInCI:
		return c, fault.New("weave is %q", c.Weave).Next("set it to %q or %q", weaveOnWrite, weaveInCI)
	}
	return c, nil
}

func yamlProblem(err error) *fault.Error {
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	if types, ok := errors.AsType[*yaml.TypeError](err); ok {
		message = types.Errors[0]
	}
	var line int
	if _, err := fmt.Sscanf(message, "line %d:", &line); err == nil {
		_, message, _ = strings.Cut(message, ": ")
	}
	if name, unknown := strings.CutSuffix(message, " not found in type folder.Config"); unknown {
		return fault.New("unknown setting %q", strings.TrimPrefix(name, "field ")).At("", line).
			Next("the settings are publish, weave, follow, sessions and redact_personal_data; a newer engram9 may know more")
	}
	return fault.New("%s", message).At("", line).Next("correct the line, or restore the file from git")
}

// WeavingBranch returns the branch on which a write updates its pages too, or "".
func (f *Folder) WeavingBranch() string {
	if f.config.Weave != weaveOnWrite || !f.CanRender() {
		return ""
	}
	return f.config.Publish
}

// CanRender reports whether this release may write the pages. People on different
// releases must not rewrite each other's, but a private store is one person's.
func (f *Folder) CanRender() bool {
	return f.config.Render == renderVersion || f.Private() && f.config.Render < renderVersion
}

// OlderRender reports whether the pages wait for an upgrade.
func (f *Folder) OlderRender() bool { return !f.CanRender() && f.config.Render < renderVersion }

// OtherRender explains why CanRender is false.
func (f *Folder) OtherRender() *fault.Error {
	next := "upgrade engram9 itself, or compile with the release that the rest of the team uses"
	if f.OlderRender() {
		next = `run "engram9 upgrade"; teammates on the older release can then still read and write, and leave the pages to this one`
	}
	return fault.New("the store's pages have render version %d and this engram9 writes %d, so it leaves them alone", f.config.Render, renderVersion).
		At(f.Shown(ConfigFile), 0).Next("%s", next)
}

var renderSetting = lazy.Regexp(`(?m)^([ \t]*["']?render["']?\s*:\s*)\d+`)

// ConfigForRender returns the settings with this release's render version, or nil if they need no change.
func (f *Folder) ConfigForRender(ctx context.Context) ([]byte, error) {
	data, _, err := f.configText(ctx)
	if !f.OlderRender() || err != nil {
		return nil, err
	}
	if !renderSetting().Match(data) { // it is UTF-16, or begins with a byte order mark
		data = []byte(textfile.Loose(data))
	}
	data = renderSetting().ReplaceAll(data, []byte("${1}"+strconv.Itoa(renderVersion)))
	if c, problem := parseConfig(data); problem != nil || c.Render != renderVersion {
		return nil, fault.New("cannot change the settings as they are laid out").At(f.Shown(ConfigFile), 0).
			Next(`set "render: %d" there, and run this again`, renderVersion)
	}
	return data, nil
}

// TakeOverPages lets this release write the pages until the settings are next read. It is for
// the write that commits ConfigForRender.
func (f *Folder) TakeOverPages() { f.config.Render = renderVersion }

var weaveSetting = lazy.Regexp(`(?m)^weave\s*:[^#\r\n]*?([ \t]+#.*|\r?)$`)

// ConfigForCI returns the settings with "weave: ci", and otherwise as they are.
func (f *Folder) ConfigForCI(ctx context.Context) ([]byte, error) {
	data, _, err := f.configText(ctx)
	if f.config.Weave == weaveInCI || err != nil {
		return data, err
	}
	text := weaveSetting().ReplaceAllString(textfile.Loose(data), "weave: "+weaveInCI+"$1")
	if !weaveSetting().MatchString(text) {
		text = strings.TrimRight(text, "\n") + "\nweave: " + weaveInCI + "\n"
	}
	if _, problem := parseConfig([]byte(text)); problem != nil {
		return nil, fault.New("cannot change the settings as they are laid out").At(f.Shown(ConfigFile), 0).
			Next(`set "weave: ci" there, and run this again`)
	}
	return []byte(text), nil
}

// Redactor returns what takes secrets out of text under the store's settings.
func (f *Folder) Redactor() *redact.Redactor {
	return redact.New(f.config.RedactPersonalData || f.Project().config.RedactPersonalData)
}
