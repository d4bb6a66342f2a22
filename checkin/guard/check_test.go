package guard_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/checkin/guard"
	"github.com/checkins/checkins/checkin/store/filestore"
	"github.com/checkins/checkins/judge/process"
)

type sample struct{ command, want string }

func samples(t testing.TB) (all []sample) {
	data, err := os.ReadFile("testdata/commands.txt")
	require.NoError(t, err)
	var want string
	for line := range strings.SplitSeq(string(data), "\n") {
		switch {
		case strings.HasPrefix(line, "[a") || strings.HasPrefix(line, "[b"):
			want = strings.Trim(line, "[]")
		case line != "" && want != "" && (runtime.GOOS == "linux" || !strings.Contains(line, "/proc/")):
			all = append(all, sample{strings.ReplaceAll(line, "⏎", "\n"), want})
		}
	}
	return all
}

func TestCommands(t *testing.T) {
	decide := bothModes(t, newWorld(t))
	for _, s := range samples(t) {
		got, reason := decide(shell(s.command))
		assert.True(t, got == s.want, "%q: %s, want %s (%s)", s.command, got, s.want, reason)
	}
}

func TestAWrapperNeverWeakensADecision(t *testing.T) {
	decide := bothModes(t, newWorld(t))
	for _, s := range samples(t) {
		quoted := "'" + strings.ReplaceAll(s.command, "'", `'\''`) + "'"
		for _, wrapped := range []string{"true && sh -c " + quoted, "echo $(env nice bash -c " + quoted + ")"} {
			got, reason := decide(shell(wrapped))
			assert.True(t, got == s.want, "%q: %s, want %s (%s)", wrapped, got, s.want, reason)
		}
	}
}

func TestWhatIsTooLargeToReadIsNeverAllowed(t *testing.T) {
	decide := bothModes(t, newWorld(t))
	for name, command := range map[string]string{
		"long":      "echo " + strings.Repeat("x", 1<<20),
		"deep":      strings.Repeat("echo $(", 500) + "ls" + strings.Repeat(")", 500),
		"very deep": strings.Repeat("( ", 60_000),
		"wrapped":   strings.Repeat("env ", 20_000) + "ls",
		"evals":     strings.Repeat("eval ", 20_000) + "ls",
		"many":      strings.Repeat("ls;", 40_000),
		"doubling":  "x=ab;" + strings.Repeat("x=$x$x;", 100) + "ls",
		"loops":     strings.Repeat("for i in 1 2 3 4; do ", 20) + "ls" + strings.Repeat("; done", 20),
		"folders":   strings.Repeat("cd a; ", 100),
		"pairs":     "cp " + strings.Repeat("a -t b ", 9000),
		"NUL":       "ls\x00",
	} {
		got, reason := decide(shell(command))
		assert.Equal(t, "ask ask", got, "%s: %s", name, reason)
	}
	got, _ := decide(shell(strings.Repeat("ls && ", 500) + "rm -r src"))
	assert.Equal(t, "block block", got, "a long chain is not deep")
}

func FuzzCommand(f *testing.F) {
	options := newWorld(f)
	for _, s := range samples(f) {
		f.Add(s.command)
	}
	f.Fuzz(func(t *testing.T, command string) {
		got, reason := bothModes(t, options)(shell("true\n" + command))
		assert.NotContains(t, reason, "failed to read")
		assert.Contains(t, []string{"allow allow", "ask allow", "ask ask", "block allow", "block ask", "block block"}, got)
	})
}

func TestPaths(t *testing.T) {
	options := newWorld(t)
	decide := bothModes(t, options)
	for path, want := range map[string][2]string{
		"notes.txt":                      {"allow allow", "ask allow"},
		".env.example":                   {"allow allow", "ask allow"},
		"loop/x":                         {"allow allow", "ask allow"},
		"../state/database":              {"allow allow", "ask allow"},
		"../state":                       {"allow allow", "block block"},
		"~other/notes":                   {"ask ask", "ask ask"},
		".env ":                          {"block block", "block block"},
		"shortcut":                       {"block block", "block block"},
		"dangling":                       {"block block", "block block"},
		"~/.aws/config":                  {"block block", "block block"},
		"$HOME/../state/data/x":          {"block block", "block block"},
		"nowhere/../link/x":              {"block block", "block block"},
		"file://" + options.Protected[0]: {"block block", "block block"},
	} {
		for i, tool := range []string{guard.Read, guard.Write} {
			got, reason := decide(guard.Action{Tool: tool, Path: path})
			assert.Equal(t, want[i], got, "%s %s: %s", tool, path, reason)
		}
	}
	got, _ := decide(guard.Action{Tool: "Edit", Path: "x", Dir: options.Protected[0]})
	assert.Equal(t, "block block", got)
}

func TestAnUnknownHomeIsAskedAbout(t *testing.T) {
	options := newWorld(t)
	options.Home = ""
	got, _ := bothModes(t, options)(shell("touch ~/x"))
	assert.Equal(t, "ask ask", got)
}

func TestTheStoresOwnFileIsProtectedAndKeepsThePolicy(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state.db")
	db, err := filestore.Open(path)
	require.NoError(t, err)
	defer db.Close()
	setPolicy(t, person(t, guard.Options{Store: db}, "anna"), guard.Policy{Mode: guard.AllowMode})

	p := person(t, guard.Options{Store: db}, "anna")
	assert.True(t, check(t, p, guard.Action{Tool: guard.Write, Path: path}).Absolute)
	assert.Equal(t, guard.Allow, check(t, p, guard.Action{Tool: guard.Write, Path: path + ".txt"}).Decision)
	assert.Equal(t, []guard.Kind{guard.BlockedAbsolute, guard.PolicyChanged}, kinds(t, p))
}

func TestToolListsAndModes(t *testing.T) {
	options := newWorld(t)
	var err error
	options.Keys, err = process.NewRegistry(
		process.Info{Key: process.HourlyCheck, Tools: []string{"read", "calendar.*"}},
		process.Info{Key: process.AgentTask, Tools: []string{"read"}},
	)
	require.NoError(t, err)
	p := person(t, options, "anna")
	setPolicy(t, p, guard.Policy{
		Mode: guard.SafeMode, Backends: map[string]guard.Mode{"local": guard.AllowMode}, Deny: []string{"*.Delete"},
		Override: map[process.Key][]string{process.AgentTask: {"shell"}, process.Setup: {}},
	})
	for _, c := range []struct {
		want   guard.Decision
		action guard.Action
	}{
		{guard.Allow, guard.Action{Tool: "calendar.list", Key: process.HourlyCheck}},
		{guard.Block, guard.Action{Tool: "calendar.delete", Key: process.HourlyCheck}},
		{guard.Block, guard.Action{Tool: "drive/files.delete", Backend: "local"}},
		{guard.Block, guard.Action{Tool: "shell", Command: "ls", Key: process.HourlyCheck, Backend: "local"}},
		{guard.Allow, guard.Action{Tool: "Shell", Command: "ls", Key: process.AgentTask}},
		{guard.Block, guard.Action{Tool: "shell", Command: "rm -r src", Key: process.AgentTask, Backend: "local"}},
		{guard.Block, guard.Action{Tool: "read", Path: "notes.txt", Key: process.AgentTask}},
		{guard.Block, guard.Action{Tool: "read", Path: "notes.txt", Key: process.Setup}},
		{guard.Ask, guard.Action{Tool: "mail.send"}},
		{guard.Allow, guard.Action{Tool: "mail.send", Backend: "local"}},
		{guard.Block, guard.Action{Tool: "Bash", Command: "sudo ls", Backend: "local", Caller: guard.ByOwner}},
	} {
		assert.Equal(t, c.want, check(t, p, c.action).Decision, "%+v", c.action)
	}
}

func TestRiskTiers(t *testing.T) {
	options := newWorld(t)
	options.Risks = map[string]guard.Risk{"note.add": guard.Autonomous, "Mail.Read": guard.ReadSensitive}
	got, _ := bothModes(t, options)(guard.Action{Tool: "mail.read"})
	assert.Equal(t, "allow allow", got)

	options.EnforceReadToken = true
	decide := bothModes(t, options)
	var claimed guard.Action
	require.NoError(t, json.Unmarshal([]byte(`{"tool": "routine.create", "caller": 2}`), &claimed))
	for want, actions := range map[string][]guard.Action{
		"allow allow": {{Tool: "note.add"}, {Tool: "mail.read", Caller: guard.ByReader}, {Tool: guard.CreateRoutine, Caller: guard.ByOwner}},
		"ask ask":     {claimed, {Tool: guard.CreateRoutine, Caller: guard.ByReader}},
		"block block": {{Tool: "mail.read"}, {Tool: "note.add", Path: ".env"}},
	} {
		for _, action := range actions {
			got, _ := decide(action)
			assert.Equal(t, want, got, "%+v", action)
		}
	}
}

func TestBadInputIsRefused(t *testing.T) {
	p := anna(t)
	for _, a := range []guard.Action{
		{}, shell(" "), {Tool: guard.Read}, {Tool: guard.Write, Path: "a\x00"}, {Tool: "x", Dir: "here"}, {Tool: "x", Input: []byte("{")},
	} {
		v, err := p.Check(t.Context(), a)
		assert.ErrorIs(t, err, guard.ErrInvalid)
		assert.Equal(t, guard.Block, v.Decision)
	}
	for _, body := range []string{`{"mode": "yolo"}`, `{"backends": {"a": ""}}`, `{"mode": "allow", "deny": ["["]}`} {
		_, err := p.ChangePolicy(t.Context(), func(policy *guard.Policy) error { return json.Unmarshal([]byte(body), policy) })
		assert.ErrorIs(t, err, guard.ErrInvalid)
	}
	policy, err := p.Policy(t.Context())
	require.NoError(t, err)
	assert.Equal(t, guard.Policy{Mode: guard.SafeMode}, policy)

	_, err = guard.New(guard.Options{})
	assert.ErrorContains(t, err, "Store")
}

func TestRipgrepLeavesHiddenFilesAlone(t *testing.T) {
	options := newWorld(t)
	options.WorkDir = t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(options.WorkDir, ".env"), nil, 0o600))
	require.NoError(t, os.Mkdir(filepath.Join(options.WorkDir, ".certs"), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(options.WorkDir, ".certs", "a.key"), nil, 0o600))
	for command, want := range map[string]string{
		"rg TODO": "allow allow", "rg -uu TODO": "ask ask", "rg TODO .certs": "ask ask", "rg TODO .env": "block block",
	} {
		got, _ := bothModes(t, options)(shell(command))
		assert.Equal(t, want, got, command)
	}
}
