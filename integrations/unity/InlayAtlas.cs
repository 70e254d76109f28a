// Reads inlay's JSON (json-hash or json-array) and LogicAtlas JSON, in the editor or in a game.
// It needs the package com.unity.nuget.newtonsoft-json.
using System;
using System.Collections.Generic;
using System.IO;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;
using UnityEngine;

namespace Inlay
{
    /// <summary>One sprite. Lengths are in pixels; divide them by Sprite.pixelsPerUnit for local space.</summary>
    public sealed class InlayFrame
    {
        public string Name;
        /// <summary>On the page, from its top-left, y down.</summary>
        public Rect Block;
        public bool Rotated;
        /// <summary>It was packed with --shape, so its block is not the sprite.</summary>
        public bool HasMesh;
        /// <summary>In fractions of the block, y up. It also makes up for trimming.</summary>
        public Vector2 Pivot;
        /// <summary>Left, bottom, right, top.</summary>
        public Vector4 Border;
        /// <summary>From the pivot, y up, as are boxes and outlines.</summary>
        public readonly Dictionary<string, Vector2> Points = new Dictionary<string, Vector2>();
        public readonly Dictionary<string, Rect> Boxes = new Dictionary<string, Rect>();
        public readonly List<Vector2[]> Outlines = new List<Vector2[]>();
        /// <summary>The data that a rule gave it, or null.</summary>
        public JToken Data;
    }

    /// <summary>An animation as steps in the order of play.</summary>
    public sealed class InlayPlayback
    {
        public readonly List<string> Frames = new List<string>();
        public readonly List<float> Seconds = new List<float>();
        public bool Loops;
    }

    /// <summary>The sprites of one page.</summary>
    public sealed class InlayAtlas
    {
        public string Image;
        /// <summary>"nearest", "linear", or null if it was packed with no --filter.</summary>
        public string Filter;
        public bool Mipmaps, Premultiplied;
        public readonly Dictionary<string, InlayFrame> Frames = new Dictionary<string, InlayFrame>();
        /// <summary>The names of each animation's frames.</summary>
        public readonly Dictionary<string, string[]> Animations = new Dictionary<string, string[]>();
        public readonly Dictionary<string, InlayPlayback> Playbacks = new Dictionary<string, InlayPlayback>();

        /// <summary>Null for JSON of any other kind. Throws FormatException for an atlas that is damaged.</summary>
        public static InlayAtlas Parse(string json)
        {
            try
            {
                // A name such as 2020-01-01T00:00:00 must stay text.
                var reader = new JsonTextReader(new StringReader(json)) { DateParseHandling = DateParseHandling.None };
                var root = JToken.ReadFrom(reader) as JObject;
                if (root?["sprites"] is JArray && root["atlas"] is JValue)
                {
                    return FromLogicAtlas(root);
                }
                return root?["frames"] != null && (string)(root["meta"] as JObject)?["app"] == "inlay" ? FromInlay(root) : null;
            }
            catch (Exception fault) when (fault is JsonException || fault is ArgumentException || fault is InvalidOperationException)
            {
                throw new FormatException(fault.Message, fault);
            }
        }

        static InlayAtlas FromLogicAtlas(JObject root)
        {
            var atlas = new InlayAtlas
            {
                Image = (string)root["atlas"],
                Premultiplied = (bool?)root["premultipliedAlpha"] ?? false,
            };
            foreach (JToken sprite in root["sprites"])
            {
                var frame = new InlayFrame
                {
                    Name = (string)Need(sprite, "name"),
                    Block = ReadRect(sprite),
                    Pivot = new Vector2((float?)sprite["pivot_x"] ?? 0.5f, 1 - ((float?)sprite["pivot_y"] ?? 0.5f)),
                };
                atlas.Frames.Add(frame.Name, frame);
            }
            return atlas;
        }

        static InlayAtlas FromInlay(JObject root)
        {
            JToken meta = root["meta"];
            var atlas = new InlayAtlas
            {
                Image = (string)Need(meta, "image"),
                Filter = (string)meta["filter"],
                Mipmaps = (bool?)meta["mipmaps"] ?? false,
                Premultiplied = (bool?)meta["premultipliedAlpha"] ?? false,
            };
            foreach (JToken entry in root["frames"].Children())
            {
                var member = entry as JProperty;
                InlayFrame frame = ReadFrame(member?.Value ?? entry);
                frame.Name = member?.Name ?? (string)Need(entry, "filename");
                atlas.Frames.Add(frame.Name, frame);
            }
            foreach (JProperty animation in Members(root["animations"]))
            {
                string[] names = animation.Value.ToObject<string[]>();
                atlas.Animations.Add(animation.Name, names);
                atlas.Playbacks.Add(animation.Name, ReadPlayback(names, root["playback"]?[animation.Name]));
            }
            return atlas;
        }

        // A ping-pong that loops shows its ends once in each round; one that does not ends where it began.
        static InlayPlayback ReadPlayback(string[] names, JToken entry)
        {
            var playback = new InlayPlayback { Loops = (bool?)entry?["loop"] ?? true };
            string direction = (string)entry?["direction"] ?? "forward";
            int last = names.Length - 1;
            bool turns = last > 0 && direction.StartsWith("pingpong", StringComparison.Ordinal);
            int count = turns ? 2 * last + (playback.Loops ? 0 : 1) : names.Length;
            for (int step = 0; step < count; step++)
            {
                int at = last - Math.Abs(last - step);
                at = direction.EndsWith("reverse", StringComparison.Ordinal) ? last - at : at;
                playback.Frames.Add(names[at]);
                playback.Seconds.Add(((float?)entry?["durations"]?[at] ?? 100) / 1000);
            }
            return playback;
        }

        static InlayFrame ReadFrame(JToken entry)
        {
            Rect trim = ReadRect(Need(entry, "spriteSourceSize"));
            JToken source = Need(entry, "sourceSize");
            float pivotX = ((float?)entry["pivot"]?["x"] ?? 0.5f) * Number(source, "w");
            float pivotY = ((float?)entry["pivot"]?["y"] ?? 0.5f) * Number(source, "h");
            var frame = new InlayFrame
            {
                Block = ReadRect(Need(entry, "frame")),
                Rotated = (bool?)entry["rotated"] ?? false,
                HasMesh = entry["triangles"] != null,
                Pivot = new Vector2((pivotX - trim.x) / trim.width, 1 - (pivotY - trim.y) / trim.height),
                Data = entry["data"],
            };
            JToken borders = entry["borders"];
            if (borders != null)
            {
                frame.Border = new Vector4(
                    Number(borders, "left"), Number(borders, "bottom"), Number(borders, "right"), Number(borders, "top"));
            }
            ReadShapes(entry, frame, (x, y) => new Vector2(x - pivotX, pivotY - y));
            return frame;
        }

        static void ReadShapes(JToken entry, InlayFrame frame, Func<float, float, Vector2> fromPivot)
        {
            foreach (JProperty point in Members(entry["points"]))
            {
                frame.Points.Add(point.Name, fromPivot(Number(point.Value, "x"), Number(point.Value, "y")));
            }
            foreach (JProperty member in Members(entry["boxes"]))
            {
                Rect box = ReadRect(member.Value);
                Vector2 corner = fromPivot(box.x, box.y + box.height);
                frame.Boxes.Add(member.Name, new Rect(corner.x, corner.y, box.width, box.height));
            }
            foreach (JToken outline in entry["outlines"] ?? new JArray())
            {
                frame.Outlines.Add(Array.ConvertAll(outline.ToObject<float[][]>(), at => fromPivot(at[0], at[1])));
            }
        }

        static IEnumerable<JProperty> Members(JToken value) => (value as JObject ?? new JObject()).Properties();

        static JToken Need(JToken parent, string key) =>
            parent[key] ?? throw new FormatException($"{parent.Path} has no \"{key}\"");

        static float Number(JToken parent, string key) => (float)Need(parent, key);

        static Rect ReadRect(JToken rect) =>
            new Rect(Number(rect, "x"), Number(rect, "y"), Number(rect, "w"), Number(rect, "h"));
    }
}
