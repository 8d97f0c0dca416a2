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
    "Remind new players that the side whose phase it is adds 2 for first fire, and that a Badger's gun "
    "bears only ahead.",
)
RIVER = Briefings(
    a="The brigade crosses the Heron behind you, and needs both bridges. Your tanks cannot swim, so there "
    "is no other way over.\n\n"
    "Expect tanks and missiles on the high ground beyond the river, and more tanks before long. Keep your "
    "commander alive and in touch: both platoons fight better under Company HQ.",
    b="A company of heavy tanks is about to try the Heron. Deny it the bridges.\n\n"
    "Do not trade shots with their front armor. Let the missile cars watch the approaches, and save the "
    "guns for tanks that turn their sides to you at the crossings. Your reserve of four Boars arrives on "
    "turn 3.",
    referee="The river can be crossed only at the bridges, and one bridge each is a draw. The River Guard's "
    "reserve arrives on turn 3; Sabre is not told its size. If Sabre loses its headquarters tank, its "
    "platoons fall back on their own ratings of 7 and 6.",
)
PASS = Briefings(
    a="Take Lantern Pass before dawn, so that the landing boats can come through unseen. A grav patrol "
    "is on its way from the north.\n\n"
    "Each Kestrel has two mine strips to spoil a missile attack. Your active infrared helps you to see, but "
    "shows you to anyone with infrared of their own, and a fusion gun's flash carries a long way at night.",
    b="Raiders are making for Lantern Pass in the dark. Get there first and hold it.\n\n"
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
    "The missile teams are hard to see until they fire, and have four rounds each. Every volley from your "
    "guns makes them easier to locate, so wait for a target that is worth it.",
    referee="The Task Force has registered Beacon Ridge, where the Garrison's only observer stands. The "
    "Garrison has registered the east bridge. Neither knows of the other's zone. If the Lookout is lost, "
    "both of the Garrison's batteries are blind.",
)
