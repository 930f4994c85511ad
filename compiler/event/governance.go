package event

// The kinds that package acm rules on. Each keeps its record in ACM, and none
// affects the fold. A version of an execution memory is a Fact that has a record too.
const (
	Trail      Kind = "trail"      // an entry of the audit trail, such as an agent's reading of its mandate
	Execution  Kind = "execution"  // a finished piece of work, with its raw history
	Grant      Kind = "grant"      // what a consumer was shown of its targets, and may let them change
	Influence  Kind = "influence"  // a proposal under a grant, and the ruling on it
	Evaluation Kind = "evaluation" // what came of an influence
)
