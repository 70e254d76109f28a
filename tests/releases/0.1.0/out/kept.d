out/kept.png out/kept.json: \
  art \
  art/apple.png \
  art/hero \
  art/hero/hit_1.png \
  art/hero/hit_2.png \
  art/hero/hit_3.png \
  art/panel.png \
  art/rock.png \
  inlay.json \
  out/kept.lock

art:
art/apple.png:
art/hero:
art/hero/hit_1.png:
art/hero/hit_2.png:
art/hero/hit_3.png:
art/panel.png:
art/rock.png:
inlay.json:
out/kept.lock:
