package experience

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/acm/execution"
)

const (
	codeAltered    = "MEMORY_ALTERED"
	codeSuperseded = "MEMORY_SUPERSEDED"
)

// An eligibility decides which memories are eligible for one consumer, at one time.
// Recall asks it, and each request for influence asks again.
type eligibility struct {
	library
	execution.RecallRequest
	now time.Time
}

// objection says why a version is not eligible, or is nil.
func (el eligibility) objection(m Memory) *execution.Reason {
	if why := el.unfit(m); why != nil {
		return why
	}
	for _, l := range el.all {
		if other := l.current(); contradicts(other, m) && weak(other) == nil && el.unfit(other) == nil {
			return reason(m.ID, "UNRESOLVED_MEMORY_CONTRADICTION", "memory %s is of the same subject, and its execution ended in %s", other.ID, other.OutcomeStatus)
		}
	}
	return nil
}

// Ineligible returns a test of whether nobody may act on a version, even in the very setting that it was learned in.
func (r Rules) Ineligible() func(id string) bool {
	lib := r.library()
	return func(id string) bool {
		l := lib.byVersion[id]
		return l != nil && lib.objectionAtHome(l.version(id), r.Now) != nil
	}
}

// objectionAtHome says why a version may not be acted on in the setting that it was learned in, or is nil.
func (lib library) objectionAtHome(m Memory, now time.Time) *execution.Reason {
	own := execution.RecallRequest{Context: m.Applicability, EnvironmentVersion: m.EnvironmentVersion, ToolVersion: m.ToolVersion}
	return cmp.Or(eligibility{lib, own, now}.objection(m), weak(m))
}

// unfit is objection without regard to other memories.
func (el eligibility) unfit(m Memory) *execution.Reason {
	l := el.byVersion[m.ID]
	if why := l.lapsed(m.ID); why != nil {
		return why
	}
	switch key, applies := within(m.Applicability, el.Context); {
	case l.current().ID != m.ID:
		return reason(m.ID, codeSuperseded, "its current version is %s", l.current().ID)
	case !m.ValidUntil.IsZero() && !el.now.Before(m.ValidUntil):
		return reason(m.ID, "MEMORY_EXPIRED", "it held until %s", instant(m.ValidUntil))
	case el.now.Before(m.ValidFrom):
		return reason(m.ID, "MEMORY_NOT_YET_VALID", "it holds from %s", instant(m.ValidFrom))
	case !applies:
		return reason(m.ID, "MEMORY_NOT_APPLICABLE", "the context lacks its value of %q", key)
	case m.EnvironmentVersion != "" && el.EnvironmentVersion == "":
		return reason(m.ID, "EXECUTION_ENVIRONMENT_UNSPECIFIED", "it holds in one environment, and the request has no environmentVersion")
	case m.EnvironmentVersion != "" && folded(el.EnvironmentVersion) != folded(m.EnvironmentVersion):
		return reason(m.ID, "ENVIRONMENT_MISMATCH", "it holds in the environment %q", m.EnvironmentVersion)
	case m.ToolVersion != "" && el.ToolVersion == "":
		return reason(m.ID, "EXECUTION_TOOL_VERSION_UNSPECIFIED", "it holds for one version of a tool, and the request has no toolVersion")
	case m.ToolVersion != "" && major(el.ToolVersion) != major(m.ToolVersion):
		return reason(m.ID, "INVALIDATED_TOOL_MAJOR_VERSION_CHANGE", "it was learned with version %s", m.ToolVersion)
	case el.MaxAgeSeconds > 0 && el.now.Sub(m.CompletedAt).Seconds() > el.MaxAgeSeconds:
		return reason(m.ID, "INVALIDATED_MAX_AGE", "its execution ended at %s", instant(m.CompletedAt))
	case l.log.Unreliable(m):
		return reason(m.ID, "MEMORY_UNRELIABLE", `most of its uses have failed; "engram9 review" lists it, for a person to confirm or forget`)
	}
	return nil
}

// weak says why an eligible version may be read but not acted on, or is nil.
func weak(m Memory) *execution.Reason {
	if m.Confidence < minConfidence {
		return reason(m.ID, "CONFIDENCE_BELOW_THRESHOLD", "its confidence of %v is below %v", m.Confidence, minConfidence)
	}
	return nil
}

// contradicts reports whether other stands against m: one tells of a success and
// one of a failure of the same subject, and m is not both later and as well known.
func contradicts(other, m Memory) bool {
	opposed := m.OutcomeStatus == execution.Success && other.OutcomeStatus == execution.Failure || m.OutcomeStatus == execution.Failure && other.OutcomeStatus == execution.Success
	prevails := m.CompletedAt.After(other.CompletedAt) && strength(m.EvidenceState) >= strength(other.EvidenceState)
	return opposed && !prevails && m.Subject != "" && folded(m.Subject) == folded(other.Subject) && folded(m.MemoryType) == folded(other.MemoryType)
}

func strength(s execution.EvidenceState) int { return slices.Index(s.Values(), string(s)) }

func admissible(s execution.EvidenceState) bool { return strength(s) >= strength(execution.Simulated) }

// major returns "2" for "v2.1.0".
func major(version string) string {
	number, _, _ := strings.Cut(strings.TrimPrefix(strings.ToLower(strings.TrimSpace(version)), "v"), ".")
	return number
}
