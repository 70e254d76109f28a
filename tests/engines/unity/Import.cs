// Imports a texture as Unity would. The importer's state comes in and goes out as JSON.
using System;
using System.IO;
using System.Reflection;
using Inlay;
using Newtonsoft.Json;
using UnityEditor;
using UnityEngine;

static partial class Import
{
    static void Main(string[] words)
    {
        if (words.Length == 1)
        {
            Print(InlayAtlas.Parse(File.ReadAllText(words[0])).Playbacks);
            return;
        }
        if (words.Length == 2)
        {
            Print(Recipe(new TextAsset { text = File.ReadAllText(words[0]) }, new Sprite { name = words[1] }));
            return;
        }
        var importer = JsonConvert.DeserializeObject<TextureImporter>(Console.In.ReadToEnd());
        var processor = new InlayImporter { assetPath = importer.assetPath, assetImporter = importer };
        typeof(InlayImporter).GetMethod("OnPreprocessTexture", BindingFlags.Instance | BindingFlags.NonPublic).Invoke(processor, null);
        Print(importer);
    }

    static void Print(object value) => Console.WriteLine(JsonConvert.SerializeObject(
        value, new JsonSerializerSettings { StringEscapeHandling = StringEscapeHandling.EscapeNonAscii }));
}
