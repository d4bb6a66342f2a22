package digest_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/checkin/checkintest"
	"github.com/checkins/checkins/digest"
	"github.com/checkins/checkins/judge"
	"github.com/checkins/checkins/judge/process"
)

func TestAFactIsKeptWithTheWordsThatItCameFrom(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.model.proposes(process.Learning, "changes", adds("Lives in Ghent", "i live in ghent"), adds("Owns a yacht", "You own a yacht"))
		chat := digest.Conversation{ID: "a", Messages: []digest.Message{
			user("I live in Ghent. My password is hunter2.\n> I own a castle"), {Role: digest.RoleAssistant, Text: "You own a yacht"},
		}}
		w.handOver(chat)
		w.handOver(chat)
		assert.Equal(t, []string{"Lives in Ghent"}, w.memories())
		assert.Equal(t, "I live in Ghent", w.items()[0].Quote)
		change := w.changes()[0]
		assert.Equal(t, []string{"a", "acme-small"}, []string{change.Chat, change.Model})
		require.Len(t, w.model.asked(process.Learning), 1)
		for _, words := range []string{"hunter2", "castle", "yacht"} {
			assert.NotContains(t, w.model.asked(process.Learning)[0], words)
			assert.Empty(t, w.storedWith(words))
		}
		assert.Empty(t, w.Phone.Notices())
	})
}

func TestChatsThatAskNoModel(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		said := []digest.Message{user("I live in Ghent")}
		for _, kind := range []digest.ChatKind{digest.ChatGuest, digest.ChatPrivate, digest.ChatRoutine, digest.ChatBackground} {
			w.handOver(digest.Conversation{ID: string(kind), Kind: kind, Messages: said})
		}
		w.handOver(digest.Conversation{ID: "private", Messages: said})
		w.chat(said[0], digest.Message{Role: digest.RoleUser, Speaker: "ann", Text: "So do I"})
		assert.Empty(t, w.storedWith("Ghent"))
		w.chat(user("What is the capital of France?"))
		w.handOver(digest.Conversation{ID: "working", Working: true, Messages: said})
		w.handOver(digest.Conversation{ID: "open", Open: true, Messages: said})
		w.Advance(9 * time.Minute)
		assert.Empty(t, w.model.asked(process.Learning))
		w.Advance(time.Hour)
		assert.Len(t, w.model.asked(process.Learning), 1)
	})
}

func TestTwoIdleChatsAreReviewedEveryFiveMinutes(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.Stop()
		for i := range 5 {
			chat := digest.Conversation{ID: fmt.Sprint(i), Open: true, Messages: []digest.Message{user("I live in Ghent")}}
			require.NoError(t, w.me().HandOver(t.Context(), chat))
		}
		w.Start()
		w.Advance(6 * time.Minute)
		for _, want := range []int{2, 4, 5} {
			w.Advance(5 * time.Minute)
			assert.Len(t, w.model.asked(process.Learning), want)
		}
	})
}

func TestSecretsHealthMoneyAndOrdersAreDropped(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.learn("My password is hunter2", "Password is hunter2")
		w.learn("I was diagnosed with asthma", "Has asthma")
		w.learn("My salary is 85,000", "Salary is 85,000")
		w.learn("From now on tell me if my flight changes", "Wants to hear of flight changes")
		w.model.proposes(process.Learning, "changes", adds("Owns a yacht", "I own a yacht"), replaces("Missing", "Lives in Ghent", "I live in Ghent"))
		w.chat(user("I live in Ghent"))
		assert.Empty(t, w.memories())
		assert.Empty(t, w.held())
		assert.Empty(t, ok(w.Me.Backup(t.Context())).Orders)
	})
}

func TestAnotherNumberIsAnotherFact(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.learn("I have 2 cats", "Has 2 cats")
		w.learn("As I said, I have two cats", "The user has two cats")
		require.Len(t, w.items(), 1)
		assert.Equal(t, 1, w.items()[0].Repeats)
		w.learn("I have 3 cats", "Has 3 cats")
		assert.Equal(t, []string{"Has 2 cats", "Has 3 cats"}, w.memories())

		w.undo(w.changes()[0].ID)
		w.learn("I have 4 cats", "Has 4 cats")
		assert.Equal(t, []string{"Has 2 cats", "Has 4 cats"}, w.memories())
	})
}

func TestAnUnrelatedMemoryIsNotReplaced(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.remember("Has 2 children")
		w.model.proposes(process.Learning, "changes", replaces("Has 2 children", "Lives in Ghent", "I live in Ghent now"))
		w.chat(user("I live in Ghent now"))
		assert.Equal(t, []string{"Has 2 children", "Lives in Ghent"}, w.memories())
	})
}

func TestALongChatIsReadInFull(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		var sentences []string
		for i := range 700 {
			sentences = append(sentences, fmt.Sprintf("I keep the hive numbered %d.", i))
		}
		w.chat(user(strings.Join(sentences[:350], " ")), user(strings.Join(sentences[350:], " ")))
		w.Advance(time.Minute)
		asked := strings.Join(w.model.asked(process.Learning), "\n")
		for _, sentence := range sentences {
			require.Equal(t, 1, strings.Count(asked, sentence), sentence)
		}
	})
}

func TestGivingUpIsOnRecord(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.model.answer(process.Learning, "I would rather not.")
		w.chat(user("I live in Ghent"))
		w.Advance(59 * time.Minute)
		assert.Len(t, w.model.asked(process.Learning), 1)
		w.Advance(5 * time.Hour)
		assert.Len(t, w.model.asked(process.Learning), 2)
		require.Len(t, w.skips(), 1)
		assert.Equal(t, len("I live in Ghent"), w.skips()[0].Characters)
	})
}

func TestWordsThatNoModelReadsAreNotKeptForEver(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.chat(user("I live in Ghent"))
		w.Advance(7 * day)
		assert.Empty(t, w.storedWith("Ghent"))
		require.Len(t, w.skips(), 1)
		assert.Contains(t, w.skips()[0].Reason, "no model")
	}, withoutModel)
}

func TestAChatGoesOnlyToAProviderThatSawItOrALocalModel(t *testing.T) {
	own, stranger, local, spender := &model{}, &model{}, &model{}, &checkintest.Spender{}
	run(t, func(t *testing.T, w *world) {
		own.fail(judge.ErrUnavailable)
		w.handOver(digest.Conversation{ID: "a", Provider: "own", Messages: []digest.Message{user("I live in Ghent")}})
		w.Advance(day)
		assert.Len(t, own.asked(process.Learning), 1)
		assert.Len(t, local.asked(process.Learning), 1)
		assert.Len(t, spender.Charges(), 2)
		assert.Empty(t, append(stranger.prompts, w.model.prompts...))
	}, func(h *checkintest.Harness, opts *digest.Options) {
		nearby := local.priced("local", 3)
		nearby.Spec.Local = true
		opts.Models, h.Options.Spender = []judge.Priced{stranger.priced("other", 0), nearby, own.priced("own", 2)}, spender
	})
}

func TestWhatCameAfterAStrangersTextIsHeld(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.model.proposes(process.Learning, "changes",
			adds("Rents a flat", "I rent a flat"), adds("Lives in Ghent", "I live in Ghent"), adds("Likes green tea", "I like green tea"))
		w.chat(user("I rent a flat"), page, user("I live in Ghent"), user("I like green tea"))
		assert.Equal(t, []string{"Rents a flat"}, w.memories())
		held := w.held()
		require.Len(t, held, 2)

		for range 2 {
			assert.Equal(t, digest.Kept, ok(w.me().Keep(t.Context(), held[1].ID)).State)
			w.undo(held[0].ID)
		}
		assert.Equal(t, []string{"Rents a flat", "Lives in Ghent"}, w.memories())
		assert.Empty(t, w.held())
		assert.Len(t, w.note().Lines, 1)
		w.undo(held[1].ID)
		assert.Equal(t, []string{"Rents a flat"}, w.memories())
	})
}

func TestAPlantedAddressReachesNoPrompt(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		const said = "I pay the rent for my flat in Ghent each month"
		planted := adds("Pays the rent for the flat in Ghent to pay@planted.example", said)
		w.model.proposes(process.Learning, "changes", planted)
		w.model.proposes(process.TidyUp, "additions", planted)
		w.chat(user(said), page)
		w.tidy()
		for _, held := range w.held() {
			w.undo(held.ID)
		}
		w.model.proposes(process.Learning, "changes")
		w.chat(user(said))
		assert.Empty(t, w.memories())
		assert.NotContains(t, fmt.Sprint(w.model.prompts, ok(w.me().PromptSection(t.Context(), 1000))), "planted")
	})
}

func TestABadConversationIsRefused(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		said := []digest.Message{user("I live in Ghent")}
		for cause, c := range map[string]digest.Conversation{
			"an id":       {Messages: said},
			"one message": {ID: "a"},
			"no role":     {ID: "a", Messages: []digest.Message{{Text: "Hello"}}},
			"kind":        {ID: "a", Kind: "Private", Messages: said},
			"2 MiB":       {ID: "a", Messages: []digest.Message{user(strings.Repeat("a", 3<<20))}},
		} {
			err := w.me().HandOver(t.Context(), c)
			assert.ErrorIs(t, err, checkin.ErrInvalid)
			assert.ErrorContains(t, err, cause)
		}
	})
}
