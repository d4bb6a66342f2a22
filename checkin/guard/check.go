package guard

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/checkins/checkins/checkin/guard/internal/files"
	"github.com/checkins/checkins/checkin/guard/internal/finding"
	"github.com/checkins/checkins/checkin/guard/internal/shell"
)

// Decision is the guard's answer.
type Decision string

// The decisions.
const (
	Allow Decision = "allow"
	Ask   Decision = "ask"
	Block Decision = "block"
)

// Verdict is a decision with its reason in plain words.
type Verdict struct {
	Decision Decision `json:"decision"`
	Reason   string   `json:"reason"`
	// Absolute marks a block that no mode, list or approval lifts.
	Absolute bool `json:"absolute,omitempty"`
	// ApprovalID names the approval behind a verdict of [Owner.Request].
	ApprovalID string `json:"approvalId,omitempty"`
}

func verdict(d Decision, format string, args ...any) Verdict {
	return Verdict{Decision: d, Reason: fmt.Sprintf(format, args...)}
}

func failed(err error) (Verdict, error) { return verdict(Block, "the guard could not decide"), err }

// Check decides about an action, and logs a block. It runs nothing and leaves approvals alone.
// With an error, the decision is always [Block].
func (o *Owner) Check(ctx context.Context, a Action) (Verdict, error) {
	if err := a.validate(); err != nil {
		return failed(err)
	}
	policy, err := o.Policy(ctx)
	if err != nil {
		return failed(err)
	}
	v := o.options.decide(a, policy)
	if v.Decision != Block {
		return v, nil
	}
	entry := Entry{Kind: Blocked, Key: a.Key, Summary: a.summary(), Reason: v.Reason}
	if v.Absolute {
		entry.Kind = BlockedAbsolute
	}
	return v, o.log(ctx, entry)
}

// decide goes through the layers from the one that nothing widens to the one that the person chooses.
func (o *Options) decide(a Action, policy Policy) Verdict {
	found := o.inspect(a)
	if reason := found[finding.Forbidden]; reason != "" {
		return Verdict{Decision: Block, Reason: reason, Absolute: true}
	}
	tool, safe := a.tool(), policy.modeFor(a.Backend) != AllowMode
	allowed, limited := policy.Override[a.Key]
	if !limited {
		allowed = o.Keys.Info(a.Key, nil).Tools
		limited = len(allowed) > 0
	}
	risk, rated := o.Risks[tool]
	switch {
	case listed(policy.Deny, tool):
		return verdict(Block, "the tool %q is on the deny list", a.Tool)
	case limited && !listed(allowed, tool):
		return verdict(Block, "the tool %q is not allowed for %s", a.Tool, a.Key)
	case safe && found[finding.Permissions] != "":
		return verdict(Block, "%s", found[finding.Permissions])
	case risk == ReadSensitive && o.EnforceReadToken && a.Caller == ByAssistant:
		return verdict(Block, "%q needs the read token", a.Tool)
	case found[finding.Unclear] != "":
		return verdict(Ask, "%s", found[finding.Unclear])
	case risk == Approve && a.Caller != ByOwner:
		return verdict(Ask, "%q needs the person's approval", a.Tool)
	case rated:
		return verdict(Allow, "this caller may use %q, which is rated %s", a.Tool, risk)
	case !safe:
		return verdict(Allow, "Allow mode permits what is not forbidden")
	case found[finding.Changes] != "":
		return verdict(Ask, "%s, so Safe mode asks first", found[finding.Changes])
	case a.Command != "" || a.Path != "":
		return verdict(Allow, "it only reads, and no secret")
	case limited:
		return verdict(Allow, "the tool %q is allowed for %s", a.Tool, a.Key)
	}
	return verdict(Ask, "the tool %q is on no list, so Safe mode asks first", a.Tool)
}

func (o *Options) inspect(a Action) (found finding.Set) {
	if a.Command == "" && a.Path == "" {
		return found
	}
	dir, inspector := cmp.Or(a.Dir, o.WorkDir), files.NewInspector(o.Protected)
	if a.Command != "" {
		found = shell.Read(a.Command, shell.Setting{Dir: dir, Home: o.Home, Files: inspector})
	}
	if a.Path == "" {
		return found
	}
	use := files.Displace
	if a.tool() == Read {
		use = files.Read
	}
	// Tools differ on what they expand, so the path must be fine both ways.
	expanded := o.expand(a.Path)
	found.Add(inspector.Judge(use, dir, a.Path))
	if expanded != a.Path {
		found.Add(inspector.Judge(use, dir, expanded))
	}
	if strings.IndexAny(expanded, "~$") == 0 {
		found.Add(finding.New(finding.Unclear, "the guard cannot tell where %.200q starts", a.Path))
	}
	return found
}

func (o *Options) expand(path string) string {
	path = strings.TrimSpace(path)
	if address, err := url.Parse(path); err == nil && address.Scheme == "file" {
		return address.Path
	}
	if first, rest, _ := strings.Cut(path, "/"); o.Home != "" && (first == "~" || first == "$HOME" || first == "${HOME}") {
		return o.Home + "/" + rest
	}
	return path
}
