package samples

import "github.com/checkins/checkins/sources"

// Replies returns the mails from which a local model's threshold for replies is set.
// Half of them match, and the rest come near.
func Replies() []Sample {
	const (
		roof   = "Tell me when the roofer gets back to me"
		dates  = "Let me know when Priya answers about the dates"
		school = "Anything from Ms Okoye"
		lesson = "Tell me if my piano lesson is moved"
		leave  = "Tell me when Marta approves my holiday"
		refund = "Tell me if I'm getting a refund"
	)
	return []Sample{
		reply(match(roof, "Dale Roofing <dale@roofing.example>", "Re: gutter", "Could do the 12th, about 180 all in."),
			"Could you look at our gutter this month?"),
		reply(other(roof, "Tom <tom@home.example>", "Re: roofer", "Sorry, I've lost his number. Try the hardware shop."),
			"Who was the roofer that you used last year?"),
		reply(match(dates, "Priya Nair <priya@home.example>", "Re: the cottage", "The second one suits us better."),
			"Would you rather go on 4 or 11 July?"),
		reply(other(dates, "Priya Nair <priya@home.example>", "Re: soup", "It's just lentils and a lot of lemon."),
			"What was in that soup?"),
		reply(match(school, "Grace Okoye <g.okoye@school.example>", "Re: reading book", "Not to worry, Monday is fine."),
			"We left the book at her gran's. May we bring it next week?"),
		reply(other(school, "Lena <lena@home.example>", "Re: teachers", "Lucky you, ours has the new one."),
			"We have Ms Okoye again this year."),
		reply(match(lesson, "Ruta <ruta@keys.example>", "Re: Monday", "Of course. See you then."),
			"Could I come for my lesson on Wednesday instead of Monday?"),
		reply(other(lesson, "Ben <ben@home.example>", "Re: tonight", "Fine, we'll eat at eight then."),
			"My piano lesson has been moved to six, so I'll be late."),
		reply(match(leave, "Marta Kowal <marta@firm.example>", "Re: August", "Fine by me. It's in the planner."),
			"May I take the first two weeks of August off?"),
		reply(other(leave, "Marta Kowal <marta@firm.example>", "Re: August", "I need to see the rota first. Ask me again next week."),
			"May I take the first two weeks of August off?"),
		reply(match(refund, "Oak & Iron <help@oakiron.example>", "Re: Order 55102", "We are sorry about that. You will have the money by Friday."),
			"The table came cracked. I would like a refund."),
		reply(other(refund, "Sam <sam@home.example>", "Re: boots", "Ha, I remember those. Which ones did you buy in the end?"),
			"The boots leaked last winter, and I got a full refund."),
	}
}

func reply(s Sample, quoted string) Sample {
	s.Thing.Kind = sources.KindMail
	s.Thing.Text += "\nOn 3 May 2026, Jo Park wrote:\n> " + quoted
	return s
}
