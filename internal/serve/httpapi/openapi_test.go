package httpapi

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/engram9/engram9/acm/execution"
	"github.com/engram9/engram9/internal/serve/surface"
	"github.com/engram9/engram9/memory"
	"github.com/engram9/engram9/memory/report"
)

type schema struct {
	Ref        string `json:"$ref"`
	Type       any
	AllOf      []schema
	Properties map[string]schema
}

type content struct {
	Content map[string]struct{ Schema schema }
}

type description struct {
	Paths map[string]map[string]struct {
		RequestBody content
		Responses   map[string]content
	}
	Components struct{ Schemas map[string]schema }
}

// types returns the type of each of an object's properties, where it gives just one.
func (d description) types(s schema) map[string]string {
	if s.Ref != "" {
		return d.types(d.Components.Schemas[path.Base(s.Ref)])
	}
	types := make(map[string]string)
	for _, part := range s.AllOf {
		maps.Copy(types, d.types(part))
	}
	for name, property := range s.Properties {
		types[name], _ = property.Type.(string)
	}
	return types
}

func TestOpenAPIAgreesWithTheRoutes(t *testing.T) {
	s := start(t, Server{})
	var d description
	if err := json.Unmarshal(must(json.Marshal(s.ok("GET /openapi.json", ""))), &d); err != nil {
		t.Fatal(err)
	}
	type none struct{}
	shapes := map[string][2]any{
		"/remember": {rememberRequest{}, rememberReply{}}, "/recall": {recallRequest{}, recallReply{}},
		"/context": {contextRequest{}, memory.Context{}}, "/history": {none{}, memory.History{}}, "/show": {none{}, memory.Belief{}},
		"/outcome": {outcomeRequest{}, report.Credited{}}, "/forget": {forgetRequest{}, report.Forgotten{}},
		"/distill": {distillRequest{}, report.Distilled{}}, "/compile": {none{}, compileReply{}},
		"/events/{id}": {none{}, report.Note{}}, "/admin/events/{id}/reset": {none{}, triageReply{}}, "/admin/events/{id}/confirm": {none{}, triageReply{}},
		"/acm/begin": {beginRequest{}, none{}}, "/acm/log": {logRequest{}, report.Logged{}},
		"/list": {none{}, memory.Listed{}}, "/status": {none{}, statusReply{}}, "/openapi.json": {none{}, none{}},
	}
	if len(d.Paths) != len(s.routes()) {
		t.Errorf("the file has the paths %v", slices.Sorted(maps.Keys(d.Paths)))
	}
	for _, rt := range s.routes() {
		op, described := d.Paths[rt.path][strings.ToLower(rt.method)]
		if !described || len(d.Paths[rt.path]) != 1 {
			t.Errorf("the file does not have %s alone for %s", rt.method, rt.path)
			continue
		}
		if strings.HasPrefix(rt.path, "/v1/") { // whose schemas are generated
			continue
		}
		for i, body := range []content{op.RequestBody, op.Responses["200"]} {
			types, isReply := d.types(body.Content["application/json"].Schema), i == 1
			// A reply may gain keys before the file has them, but a request has just those listed.
			actual := fields(reflect.TypeOf(shapes[rt.path][i]))
			if !isReply && len(actual) != len(types) {
				t.Errorf("%s takes %v, and the file has %v", rt.path, actual, types)
			}
			for name, want := range types {
				if got := actual[name]; got == nil || want != "" && want != jsonType(got) && got.String() != "time.Time" {
					t.Errorf("%s: %s is %v, and the file says %s", rt.path, name, got, want)
				}
			}
		}
	}
}

var update = flag.Bool("update", false, "write the schemas of /v1 into openapi.json")

func TestOpenAPIHasTheSchemasOfV1(t *testing.T) {
	file := string(openAPI)
	for name, s := range map[string]*jsonschema.Schema{
		"RecordRequest": surface.Schema[execution.RecordRequest](), "RecordReply": mayGrow(surface.Schema[execution.RecordReply]()),
		"RecallRequest": surface.Schema[execution.RecallRequest](), "RecallReply": mayGrow(surface.Schema[execution.RecallReply]()),
		"InfluenceRequest": surface.Schema[execution.InfluenceRequest](), "InfluenceReply": mayGrow(surface.Schema[execution.InfluenceReply]()),
		"EvaluateRequest": surface.Schema[execution.EvaluateRequest](), "EvaluateReply": mayGrow(surface.Schema[execution.EvaluateReply]()),
		"Scorecard": mayGrow(surface.Schema[execution.Scorecard]()), "Summary": mayGrow(surface.Schema[execution.Summary]()),
		"Arms": mayGrow(surface.Schema[execution.Arms]()), "Authority": mayGrow(surface.Schema[execution.Authority]()),
		"Updates": mayGrow(surface.Schema[execution.Updates]()), "Evidence": mayGrow(surface.Schema[execution.Evidence]()),
		"Health": mayGrow(surface.Schema[healthReply]()), "Capabilities": mayGrow(surface.Schema[capabilitiesReply]()),
	} {
		line := fmt.Sprintf("      %q: %s,", name, must(json.Marshal(s)))
		if !*update && !strings.Contains(file, line) {
			t.Errorf("%s is out of date; run this test with -update", name)
		}
		file = regexp.MustCompile(`(?m)^      "`+name+`": .*,`).ReplaceAllLiteralString(file, line)
	}
	if *update {
		if err := os.WriteFile("openapi.json", []byte(file), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

// mayGrow lets a reply gain keys.
func mayGrow(s *jsonschema.Schema) *jsonschema.Schema {
	if s != nil {
		if s.Properties != nil { // a map keeps the type of its values
			s.AdditionalProperties = nil
		}
		mayGrow(s.Items)
		for _, property := range s.Properties {
			mayGrow(property)
		}
	}
	return s
}
