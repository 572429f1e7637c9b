// Finds room on a map for each token and name, so that none hides another. All is in pixels.
// campaign/display/still_map.py keeps the same rules for the website, which has no script.
//
// A pin is { x, y, room, urgent, name: { across, down } }, with half its name's width and height.
// A token is { x, y, radius, heading, alone }. It may have no heading, and if alone joins no stack.
// Gives the marks, each { tokens, x, y }, and a Map from pins to the middles of their names.
function layOutMap(width, height, pins, tokens) {
  const [PIN, STACK, NOSE] = [8, 15, 8];
  const MOST_APART = 4; // more armies than this at one spot are a stack
  const AREA_EACH = 5000; // of the picture, for each token or stack
  const FILLED = 0.35; // names go before tokens until both would take this share of the picture
  const distance = (a, b) => Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2);
  const meet = (a, b) => Math.abs(a.x - b.x) < a.across + b.across && Math.abs(a.y - b.y) < a.down + b.down;
  const taken = pins.map(({ x, y, room }) => ({ x, y, across: room, down: room }));

  // Takes the cheapest of the ways from a spot that has room. They come in order of their own cost.
  function claim(spot, { across, down }, ways, spared = []) {
    const reach = ways.reduce((most, { dx, dy }) => Math.max(most, Math.abs(dx), Math.abs(dy)), 0);
    const area = { x: spot.x, y: spot.y, across: reach + 2 * across, down: reach + 2 * down };
    const [near, wanted] = [taken, spared].map((boxes) => boxes.filter((box) => meet(box, area)));
    const neighbours = pins.filter((pin) => distance(pin, spot) > 1 && distance(pin, spot) < 2 * reach);
    let [best, least] = [null, Infinity];
    for (const { dx, dy, cost } of 2 * across > width || 2 * down > height ? [] : ways) {
      if (cost >= least) break;
      const x = Math.min(Math.max(spot.x + dx, across), width - across);
      const y = Math.min(Math.max(spot.y + dy, down), height - down);
      const box = { x, y, across, down };
      if (near.some((other) => meet(box, other))) continue;
      // Nearer to another place, it would seem to belong there.
      const astray = neighbours.some((pin) => distance(pin, box) < distance(spot, box));
      const all = cost + 40 * astray + 25 * wanted.some((other) => meet(box, other));
      if (all < least) [best, least] = [box, all];
    }
    if (best) taken.push(best);
    return best;
  }

  const rings = new Map(); // most tokens are of a few sizes
  function about(least, most) {
    const key = `${least} ${most}`;
    if (rings.has(key)) return rings.get(key);
    const ways = [{ dx: 0, dy: 0, cost: 0 }];
    for (let away = least; away <= most; away += 8) {
      for (let step = -8; step < 10; step++) {
        const angle = (step * Math.PI) / 9;
        ways.push({ dx: away * Math.sin(angle), dy: -away * Math.cos(angle), cost: away + Math.abs(step) });
      }
    }
    rings.set(key, ways.sort((a, b) => a.cost - b.cost));
    return ways;
  }

  // Gathered from ever further, until the picture has room for what is left.
  function crowds(all, reach = 20, most = MOST_APART) {
    const found = [];
    for (let left = all; left.length; ) {
      const here = left[0];
      const near = left.filter((token) => distance(token, here) <= reach);
      found.push(...(near.length > most ? [near] : near.map((token) => [token])));
      left = left.filter((token) => distance(token, here) > reach);
    }
    const fits = found.length <= Math.max(8, (width * height) / AREA_EACH);
    return fits ? found : crowds(all, reach * 1.2, Math.max(1, most - 1));
  }

  const names = new Map();
  function placeName(pin, spared) {
    const { across, down } = pin.name;
    const [side, rise, slid] = [across + pin.room + 1, down + pin.room + 1, across - PIN];
    const corners = [rise, -rise].flatMap((dy) => [slid, -slid, side, -side].map((dx) => [dx, dy]));
    const ways = [[0, rise], [side, 0], [-side, 0], [0, -rise], ...corners];
    const box = claim(pin, pin.name, ways.map(([dx, dy], n) => ({ dx, dy, cost: 5 * n })), spared);
    if (box) names.set(pin, box);
  }

  // A token that has no room joins the nearest mark, so each keeps the room of a stack.
  function sizeOf([first, second]) {
    const { radius = 0, heading } = second ? {} : first;
    const room = (part) => Math.max(STACK, radius, heading === undefined ? 0 : (radius + NOSE) * Math.abs(part(heading))) + 2;
    return { across: room(Math.cos), down: room(Math.sin) };
  }

  const marks = [];
  let pinsInTheWay = pins.length;
  function placeCrowd(crowd) {
    const [[first], size] = [crowd, sizeOf(crowd)];
    const least = Math.ceil(size.down) + PIN + 1;
    let box = claim(first, size, about(least, least + 40));
    const hosts = box || first.alone ? [] : marks.filter((mark) => !mark.tokens[0].alone);
    if (hosts.length) {
      hosts.reduce((a, b) => (distance(b, first) < distance(a, first) ? b : a)).tokens.push(...crowd);
      return;
    }
    box ??= claim(first, size, about(least, 400));
    // Pins can fill a picture, and a token matters more than the pins beneath it.
    if (!box) {
      taken.splice(0, pinsInTheWay);
      pinsInTheWay = 0;
      box = claim(first, size, about(least, 400)) ?? first;
    }
    marks.push({ tokens: crowd, x: box.x, y: box.y });
  }

  const gathered = [...tokens.filter((token) => token.alone).map((token) => [token]), ...crowds(tokens.filter((token) => !token.alone))];
  const wanted = gathered.map((crowd) => ({ x: crowd[0].x, y: crowd[0].y, ...sizeOf(crowd) }));
  const onRoads = wanted.filter((box) => !pins.some((pin) => distance(pin, box) < 1));
  const area = ({ across, down }) => 4 * across * down;
  const held = pins.filter((pin) => tokens.some((token) => distance(token, pin) < 1));
  const inOrder = [...new Set([...pins.filter((pin) => pin.urgent), ...held, ...pins])];
  let spare = FILLED * width * height - wanted.reduce((sum, box) => sum + area(box), 0);
  for (const pin of inOrder) {
    spare -= area(pin.name);
    if (spare > 0 || pin.urgent) placeName(pin, onRoads);
  }
  gathered.forEach(placeCrowd);
  for (const pin of inOrder) if (!names.has(pin)) placeName(pin);
  return { marks, names };
}
