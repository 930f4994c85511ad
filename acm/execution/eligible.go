package execution

import (
	"slices"
	"strings"
	"time"
)

const (
	codeAltered    = "MEMORY_ALTERED"
	codeSuperseded = "MEMORY_SUPERSEDED"
)

// A hearing decides which memories are eligible for one consumer, at one time.
// Recall holds one, and each request for influence holds it again.
type hearing struct {
	library
	RecallRequest
	now time.Time
}

// objection says why a version is not eligible, or is nil.
func (h hearing) objection(m Memory) *Reason {
	if why := h.unfit(m); why != nil {
		return why
	}
	for _, l := range h.all {
		if other := l.current(); contradicts(other, m) && weak(other) == nil && h.unfit(other) == nil {
			return reason(m.ID, "UNRESOLVED_MEMORY_CONTRADICTION", "memory %s is of the same subject, and its execution ended in %s", other.ID, other.OutcomeStatus)
		}
	}
	return nil
}

// unfit is objection without regard to other memories.
func (h hearing) unfit(m Memory) *Reason {
	l := h.byVersion[m.ID]
	if why := l.lapsed(m.ID); why != nil {
		return why
	}
	switch key, applies := m.Applicability.within(h.Context); {
	case l.current().ID != m.ID:
		return reason(m.ID, codeSuperseded, "its current version is %s", l.current().ID)
	case !m.ValidUntil.IsZero() && !h.now.Before(m.ValidUntil):
		return reason(m.ID, "MEMORY_EXPIRED", "it held until %s", instant(m.ValidUntil))
	case h.now.Before(m.ValidFrom):
		return reason(m.ID, "MEMORY_NOT_YET_VALID", "it holds from %s", instant(m.ValidFrom))
	case !applies:
		return reason(m.ID, "MEMORY_NOT_APPLICABLE", "the context lacks its value of %q", key)
	case m.EnvironmentVersion != "" && h.EnvironmentVersion == "":
		return reason(m.ID, "EXECUTION_ENVIRONMENT_UNSPECIFIED", "it holds in one environment, and the request has no environmentVersion")
	case m.EnvironmentVersion != "" && h.EnvironmentVersion != m.EnvironmentVersion:
		return reason(m.ID, "ENVIRONMENT_MISMATCH", "it holds in the environment %q", m.EnvironmentVersion)
	case m.ToolVersion != "" && h.ToolVersion == "":
		return reason(m.ID, "EXECUTION_TOOL_VERSION_UNSPECIFIED", "it holds for one version of a tool, and the request has no toolVersion")
	case m.ToolVersion != "" && major(h.ToolVersion) != major(m.ToolVersion):
		return reason(m.ID, "INVALIDATED_TOOL_MAJOR_VERSION_CHANGE", "it was learned with version %s", m.ToolVersion)
	case h.MaxAgeSeconds > 0 && h.now.Sub(m.CompletedAt).Seconds() > h.MaxAgeSeconds:
		return reason(m.ID, "INVALIDATED_MAX_AGE", "its execution ended at %s", instant(m.CompletedAt))
	}
	return nil
}

// weak says why an eligible version may be read but not acted on, or is nil.
func weak(m Memory) *Reason {
	if m.Confidence < minConfidence {
		return reason(m.ID, "CONFIDENCE_BELOW_THRESHOLD", "its confidence of %v is below %v", m.Confidence, minConfidence)
	}
	return nil
}

// contradicts reports whether other stands against m: one tells of a success and
// one of a failure of the same subject, and m is not both later and as well known.
func contradicts(other, m Memory) bool {
	opposed := m.OutcomeStatus == Success && other.OutcomeStatus == Failure || m.OutcomeStatus == Failure && other.OutcomeStatus == Success
	prevails := m.CompletedAt.After(other.CompletedAt) && m.EvidenceState.strength() >= other.EvidenceState.strength()
	return opposed && !prevails && m.Subject != "" && strings.EqualFold(m.Subject, other.Subject) && strings.EqualFold(m.MemoryType, other.MemoryType)
}

func (s EvidenceState) strength() int { return slices.Index(s.Values(), string(s)) }

func (s EvidenceState) admissible() bool { return s.strength() >= Simulated.strength() }

// major returns "2" for "v2.1.0".
func major(version string) string {
	number, _, _ := strings.Cut(strings.TrimPrefix(strings.ToLower(strings.TrimSpace(version)), "v"), ".")
	return number
}
