package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/checkins/checkins/examples/server/modelflag"
	"github.com/checkins/checkins/judge/words"
	"github.com/checkins/checkins/tell"
)

// baselineCut is how many characters of a mail the usual design shows its model.
const baselineCut = 1_200

// verdict is what became of one mail.
type verdict string

const (
	toldRightly   verdict = "told"
	toldOtherwise verdict = "told under another order"
	toldUnchecked verdict = "told unchecked"
	toldFalsely   verdict = "false notice"
	missed        verdict = "missed"
	rightlyQuiet  verdict = "quiet"
)

// evaluation is one policy's result on an inbox.
type evaluation struct {
	policy string
	mails  []judgedMail
	asked  *witness
}

type judgedMail struct {
	labelledMail
	verdict verdict
	note    string
}

func runEval(ctx context.Context, args []string, out io.Writer) error {
	var choice modelflag.Choice
	flags := flag.NewFlagSet("eval", flag.ContinueOnError)
	dir := flags.String("dir", "", "the labelled inbox's `folder`")
	list := flags.Bool("mistakes", false, "list each mail that was missed or wrongly told")
	choice.Register(flags, "", modelflag.Words, "the judge")
	flags.StringVar(&choice.BaseURL, "base-url", "", "the model's `address` (default the provider's variable, such as OPENAI_BASE_URL)")
	if err := parseOnlyFlags(flags, args); err != nil {
		return err
	}
	model, err := choice.Open(os.Getenv)
	if err != nil {
		return err
	}
	inbox, err := readInbox(*dir)
	if err != nil {
		return err
	}
	asked := newWitness(words.New())
	if model.Model != nil {
		asked = witnessModel(model)
	}
	whole, err := evaluate(ctx, "whole mail", inbox, asked)
	if err != nil {
		return err
	}
	cut, err := evaluate(ctx, fmt.Sprint("cut at ", baselineCut), inbox.cutAt(baselineCut), asked.again())
	if err != nil {
		// What has been paid for is still shown.
		return errors.Join(printScores(out, whole), fmt.Errorf("the baseline: %w", err))
	}
	if err := printScores(out, whole, cut); err != nil || !*list {
		return err
	}
	return printMistakes(out, whole, cut)
}

func parseOnlyFlags(flags *flag.FlagSet, args []string) error {
	if err := flags.Parse(args); err != nil || flags.NArg() == 0 {
		return err
	}
	return fmt.Errorf("%s takes only flags, not %q", flags.Name(), flags.Arg(0))
}

// evaluate has the inbox judged in one look.
func evaluate(ctx context.Context, policy string, inbox labelledInbox, asked *witness) (evaluation, error) {
	e := evaluation{policy: policy, asked: asked}
	r, err := newReplay(ctx, inbox, asked)
	if err != nil {
		return e, err
	}
	if err := r.inOneLook(ctx); err != nil {
		return e, err
	}
	notices, err := r.notices(ctx)
	for _, mail := range inbox.mails {
		told, sent := notices[mail.thing.Link]
		judged := judgedMail{labelledMail: mail, note: told.Note}
		switch {
		case !sent && mail.isMatch():
			judged.verdict = missed
		case !sent:
			judged.verdict = rightlyQuiet
		case !mail.isMatch():
			judged.verdict = toldFalsely
		case told.Kind == tell.KindUnchecked:
			judged.verdict = toldUnchecked
		case r.orderLines[told.OrderID] != mail.Order:
			judged.verdict = toldOtherwise
		default:
			judged.verdict = toldRightly
		}
		e.mails = append(e.mails, judged)
	}
	return e, err
}
