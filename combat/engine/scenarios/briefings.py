"""What each side of a ready scenario is told, and what only its referee is."""

from typing import NamedTuple


class Briefings(NamedTuple):
    a: str
    b: str
    referee: str


CROSSROADS = Briefings(
    a="The supply column needs the crossroads by nightfall, and your troop is all that can be spared. "
    "Farmers saw tank destroyers on the north road this morning.\n\n"
    "They have no turrets, so they must turn the whole hull to aim. Come at them from two directions, and "
    "do not cross open ground in their view: every 100 m that they watch you move makes you easier to hit.",
    b="Enemy tanks are coming up from the south. Keep them off the crossroads until time runs out.\n\n"
    "You are outnumbered, but your crews are the better trained and start in cover. Your guns bear only "
    "ahead, so choose ground from which one arc covers the approach, and let the enemy come to you.",
    referee="Red has the numbers and the turrets; Blue has the cover and the higher efficiency rating. "
    "The side whose phase it is adds 2 for first fire, but Red's 7 + 2 is still short of Blue's 10: Red "
    "fires first only at a Badger that has not sighted it. A Badger's gun bears only ahead.",
)
RIVER = Briefings(
    a="The brigade crosses the Heron behind you, and needs both bridges. Your tanks cannot swim, so there "
    "is no other way over.\n\n"
    "Expect tanks and missiles on the high ground beyond the river, and more tanks before long. Keep your "
    "commander alive and in touch: both platoons fight better under Company HQ.",
    b="A company of heavy tanks is about to try the Heron. Deny it the bridges.\n\n"
    "Do not trade shots with their front armor. Let the missile cars watch the approaches, and save the "
    "guns for tanks that turn their sides to you at the crossings. Your reserve of three Boars arrives on "
    "turn 3.",
    referee="The river can be crossed only at the bridges, and one bridge each is a draw. The River Guard's "
    "reserve arrives on turn 3; Sabre is not told its size. If Sabre loses its headquarters tank, its "
    "platoons fall back on their own ratings of 7 and 6.",
)
PASS = Briefings(
    a="Take Lantern Pass before dawn, so that the landing boats can come through unseen. A grav patrol "
    "is on its way from the north. Your second flight arrives on turn 3.\n\n"
    "Each Kestrel has two mine strips to spoil a missile attack. Your active infrared helps you to see, but "
    "shows you to anyone with infrared of their own, and a fusion gun's flash carries a long way at night.",
    b="Raiders are making for Lantern Pass in the dark. Get there first and hold it. The Shrikes "
    "join you on turn 2.\n\n"
    "Your radars help only against a target that is off the ground, so catch them flying. The Shrikes carry "
    "their sensors in pods: they can watch from full defilade, and pop up to fire.",
    referee="It is night, so every target is one sighting category lower and sensors count. The Wardens' "
    "tanks have reflective paint, which takes away the Raiders' ladar bonus; the Raiders have not been "
    "told. The Shrikes' magnetoscopes are the best night sensors on the table.",
)
COMBINED = Briefings(
    a="Seize the east bridge. Hawkeye is forward with a view of the river, and directs your two guns, which "
    "have already registered Beacon Ridge.\n\n"
    "Infantry with missiles is dug in on the far bank. Fire for effect takes three turns to arrange, so "
    "call it early, and use smoke to get the carriers across. Two ranging vehicles stand by to locate any "
    "battery that fires.",
    b="Hold the east bridge. Your Lookout on Beacon Ridge directs both the mortars and the three howitzers "
    "of the Fortress Battery, and the bridge itself is registered.\n\n"
    "The missile teams are hard to see until they fire, and have two rounds each. Every volley from your "
    "guns makes them easier to locate, so wait for a target that is worth it.",
    referee="The Task Force has registered Beacon Ridge, where the Garrison's only observer stands. The "
    "Garrison has registered the east bridge. Neither knows of the other's zone. If the Lookout is lost, "
    "both of the Garrison's batteries are blind.",
)
AMBUSH = Briefings(
    a="The road was reported clear, and it is not. Your vanguard takes a round of fire before it can "
    "answer, and the main body is a turn behind.\n\n"
    "Get off the road, turn your fronts to the flashes, and wait for the others. Then take the junction: "
    "whatever is in those woods has thinner armor than you.",
    b="The column has driven into your trap, and you fire first. More tanks are close behind it. Hold the "
    "junction when time runs out.\n\n"
    "One hit will finish a Polecat, so make the free round count and then use the trees. The missile "
    "teams are hard to see, but have only three rounds each.",
    referee="The Partisans deploy, and the vanguard is then led to where their guns bear. They have one "
    "free round of fire. The Column's main body arrives on turn 2.",
)
WELLS = Briefings(
    a="Whoever holds the wells holds the desert. Have more of the three than the Legion when time runs "
    "out.\n\nYour hover tanks will get there first, but their armor is thin. Use the time to settle behind "
    "a dune, and let the Legion cross the open sand.",
    b="The Nomads are making for the three wells. Have more of them than they do when time runs out.\n\n"
    "You cannot win the race, so do not scatter in trying to. Your guns are as good and your armor is "
    "better: arrive together, and take one well at a time.",
    referee="Both sides have the same gun. The Nomads have the speed and the Legion the armor. A well "
    "with steady units of both sides within 250 m counts for neither.",
)
DEPOT = Briefings(
    a="You have crept up on the depot in the dark, and you fire first. Be the only side in the fuel yard "
    "when time runs out.\n\n"
    "A relief troop is on its way, and your second wave comes on turn 3. A plasma gun's flash shows a long "
    "way at night, so do not stay where you have fired.",
    b="The first that you know of the raid is a plasma bolt. Keep the fuel yard, or take it back.\n\n"
    "The guard has only to stay alive until the relief troop arrives on turn 3. The raiders fly, but "
    "your guns will pierce them from any side. Look for the flashes.",
    referee="It is night, so every target is one sighting category lower. The Raiders have one free round "
    "of fire. The relief arrives on turn 3; the Raiders are told neither when nor how strong it is.",
)
SOUND = Briefings(
    a="Take the island's airstrip. The water is nothing to a grav drive, but there is no cover on it.\n\n"
    "Cross behind a headland or the shore pines, with the Ospreys ahead. The Pelicans are thinly armored, "
    "and each has a squad aboard: set the marines down before you risk the carriers.",
    b="A landing is coming across the Sound. Hold the airstrip until time runs out.\n\n"
    "You have the same tanks as the enemy, and fewer. Start in cover, where you can see them come over "
    "the shore. The Coast Watch is hard to find until it fires, and each of its two teams has four missiles.",
    referee="Both sides fly Ospreys. The Marines have the numbers, and the Islanders the cover. Each "
    "Pelican starts with a squad aboard, which shares its fate.",
)
LAKES = Briefings(
    a="A courier ship has come down between the lakes with its dispatches aboard. Be the only side at the "
    "wreck when time runs out.\n\n"
    "The Corsairs have fusion guns that outrange yours, but no turrets to put them in. Keep a forest "
    "between you until your second flight arrives on turn 3, and then come from two sides.",
    b="There is a fortune in that wreck, and the Navy is on its way. Be the only side there when time "
    "runs out.\n\n"
    "A Saker's fusion gun will kill any tank that it faces, but bears only ahead. Give the Sakers a long "
    "view of the wreck, and guard their flanks with the Cormorants.",
    referee="The Corsairs have the reach, and the Navy the turrets. A Cormorant's plasma gun is weak but "
    "fires five times a phase. The Navy's second flight arrives on turn 3.",
)
CRATER = Briefings(
    a="The duke's yacht lifts from the crater as soon as it is fueled. Take the landing field first. "
    "Your second strike arrives on turn 2.\n\n"
    "There are three ways through the rim, and the defenders' fusion guns bear only ahead. Every gun "
    "here can kill at any range that it can see, so the side that sees first wins.",
    b="Hold the landing field until the duke's yacht is fueled.\n\n"
    "The enemy can come by the middle gap or round either Tooth. Cover them with the Gorgons, whose guns "
    "bear only ahead. The Basilisk's plasma guns need a flank or a rear, so keep it hidden at first.",
    referee="Range hardly matters to a fusion Z gun on this table: sighting and first fire decide it. "
    "A Gorgon must turn its whole hull to aim, and the Basilisk has almost no armor.",
)
