package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/serve/surface"
	"github.com/engram9/engram9/memory"
)

// agentTrust is the tier of everything that comes through here.
const agentTrust = event.T2

var (
	reads    = mcp.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, OpenWorldHint: new(false)}
	adds     = mcp.ToolAnnotations{DestructiveHint: new(false), OpenWorldHint: new(false)}
	retracts = mcp.ToolAnnotations{DestructiveHint: new(true), IdempotentHint: true, OpenWorldHint: new(false)}
)

// A call is one use of a tool.
type call struct {
	store   *memory.Store
	actor   string
	notices []string
}

type tool struct {
	*mcp.Tool
	decode func(json.RawMessage) (in any, err error)
	run    func(ctx context.Context, c *call, in any) (result, error)

	ungated bool // it writes, yet an agent need not have begun
	coded   bool // each of its failures has a reason code
}

// newTool describes run's arguments from their type's tags.
func newTool[In any](name string, hints mcp.ToolAnnotations, run func(context.Context, *call, In) (result, error), description string) tool {
	schema, err := jsonschema.For[In](&jsonschema.ForOptions{TypeSchemas: schemas})
	if err != nil {
		panic(err)
	}
	return typed(&mcp.Tool{Name: name, Description: description, InputSchema: schema, Annotations: &hints},
		func(arguments json.RawMessage, in *In) error { return decode(arguments, schema, in) }, run)
}

func typed[In any](about *mcp.Tool, decode func(json.RawMessage, *In) error, run func(context.Context, *call, In) (result, error)) tool {
	return tool{
		Tool: about,
		decode: func(arguments json.RawMessage) (any, error) {
			var in In
			err := decode(arguments, &in)
			return in, err
		},
		run: func(ctx context.Context, c *call, in any) (result, error) { return run(ctx, c, in.(In)) },
	}
}

func (t tool) use(ctx context.Context, open Opener, c *call, arguments json.RawMessage) (result, error) {
	in, err := t.decode(arguments)
	if err != nil {
		return nil, err
	}
	if c.store, err = open(ctx); err != nil {
		return nil, err
	}
	if !t.Annotations.ReadOnlyHint && !t.ungated {
		if err := c.gate(ctx, in); err != nil {
			return nil, err
		}
	}
	return t.run(ctx, c, in)
}

func (t tool) handler(open Opener) mcp.ToolHandler {
	return func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		c := &call{actor: actor(req)}
		r, err := t.use(memory.WithVia(ctx, event.MCP), open, c, req.Params.Arguments)
		if err != nil {
			f := failed(err)
			if r = f; t.coded || surface.Barred(err) {
				f.Code = surface.Refusal(err).Code
			}
		}
		r.head().OK, r.head().Notices = err == nil, c.notices
		data := encode(r)
		return &mcp.CallToolResult{IsError: err != nil, StructuredContent: data, Content: []mcp.Content{&mcp.TextContent{Text: string(data)}}}, nil
	}
}

const maxNotices = 5

func (c *call) notice(notices ...memory.Notice) {
	for _, n := range notices {
		if n.Hint != "" {
			n.Message += "; " + forAgent(n.Hint)
		}
		if text := clip(n.Message, shortText); len(c.notices) < maxNotices && !slices.Contains(c.notices, text) {
			c.notices = append(c.notices, text)
		}
	}
}

func actor(req *mcp.CallToolRequest) string {
	var name string
	if info := req.ClientInfo(); info != nil {
		name = info.Name
	}
	if name == "" && req.Extra != nil {
		name = nameInSession(req.Extra.Header)
	}
	return cmp.Or(cleanName(name), "agent")
}

func cleanName(name string) string {
	words := strings.FieldsFunc(strings.ToValidUTF8(name, ""), func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	return clip(strings.Join(words, " "), 64)
}
